# Dashboards read from the results cache, at most 30 s behind. Everybody else reads strongly, and not at ALL or ANY.
apiVersion: ringfort.dev/v1alpha1
kind: Cluster
metadata:
  name: metrics
spec:
  datacenters:
    - {name: datacenter1, nodes: 3}
  workloadGroups:
    - name: dashboards
      queryConsistency: WeakAffinitizedByQuery
      maxStaleness: 30s
      roles: [dashboard]
    - name: default
      forbiddenConsistencyLevels: [ALL, ANY]
---
apiVersion: ringfort.dev/v1alpha1
kind: Keyspace
metadata:
  name: readings
spec:
  cluster: metrics
  replication: {datacenter1: 3}
---
apiVersion: ringfort.dev/v1alpha1
kind: Role
metadata:
  name: dashboard
spec:
  cluster: metrics
  grants:
    - {keyspace: readings, permissions: [SELECT]}
