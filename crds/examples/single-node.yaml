# The smallest cluster, for trying things out, with a keyspace that is dropped when its resource is deleted.
apiVersion: ringfort.dev/v1alpha1
kind: Cluster
metadata:
  name: trial
spec:
  datacenters:
    - {name: datacenter1, nodes: 1}
---
apiVersion: ringfort.dev/v1alpha1
kind: Keyspace
metadata:
  name: scratch
spec:
  cluster: trial
  replication: {datacenter1: 1}
  deletionPolicy: Delete
---
# Publishes the Secret trial-client-login, with all that an application needs to connect.
apiVersion: ringfort.dev/v1alpha1
kind: Role
metadata:
  name: trial-client
spec:
  cluster: trial
  grants:
    - {keyspace: scratch, permissions: [CREATE, ALTER, DROP, SELECT, MODIFY]}
