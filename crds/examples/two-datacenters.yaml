# One ring over two datacenters, and a keyspace with three replicas in each. Every node takes 1Gi of memory.
apiVersion: ringfort.dev/v1alpha1
kind: Cluster
metadata:
  name: shop
spec:
  datacenters:
    - {name: dc_east, nodes: 3}
    - {name: dc_west, nodes: 3}
  storage: {size: 10Gi}
---
apiVersion: ringfort.dev/v1alpha1
kind: Keyspace
metadata:
  name: app
spec:
  cluster: shop
  replication: {dc_east: 3, dc_west: 3}
---
# Publishes the Secret shop-client-login, with all that an application needs to connect.
apiVersion: ringfort.dev/v1alpha1
kind: Role
metadata:
  name: shop-client
spec:
  cluster: shop
  grants:
    - {keyspace: app, permissions: [CREATE, ALTER, DROP, SELECT, MODIFY]}
