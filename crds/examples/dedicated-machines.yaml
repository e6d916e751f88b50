# Sized nodes on machines of their own, with a smaller datacenter for analytics that overrides the cluster's settings.
apiVersion: ringfort.dev/v1alpha1
kind: Cluster
metadata:
  name: orders
spec:
  storage: {size: 500Gi, storageClassName: fast-ssd}
  resources:
    requests: {cpu: 4, memory: 16Gi}
  placement:
    nodeSelector: {pool: ringfort}
    tolerations:
      - {key: dedicated, value: ringfort, effect: NoSchedule}
  datacenters:
    - {name: serving, nodes: 6}
    - name: analytics
      nodes: 3
      storage: {size: 1Ti}
      resources:
        requests: {cpu: 2, memory: 8Gi}
      placement:
        nodeSelector: {pool: batch}
---
apiVersion: ringfort.dev/v1alpha1
kind: Keyspace
metadata:
  name: order-history
spec:
  cluster: orders
  name: order_history
  replication: {serving: 3, analytics: 3}
