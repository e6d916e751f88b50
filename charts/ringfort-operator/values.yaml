# The operator's image. An empty tag means the chart's appVersion.
image:
  repository: ringfort/operator
  tag: ""
  pullPolicy: IfNotPresent

# The image of a new Cluster that names none in spec.image. Changing it leaves running clusters as they are.
nodeImage:
  repository: ringfort/node
  tag: ""

# The one namespace whose resources the operator serves, and the only one in which it has rights. Empty means all.
watchNamespace: ""

# One of them acts, and another takes over within about 15 seconds of its end. Nodes serve and restart without any.
replicas: 1

# DEBUG also logs why a pod did not answer.
logLevel: INFO
# text or json. The nodes' own is config.logFormat in their Cluster.
logFormat: text

# Each part's `enabled` is true, false, or auto: only where the Prometheus operator's CRDs are installed.
monitoring:
  # For the PodMonitors and the PrometheusRule. kube-prometheus-stack looks for {release: ITS-RELEASE-NAME}.
  labels: {}
  podMonitors:
    enabled: auto
    interval: 30s
  alerts:
    enabled: auto
    # The names of alerts to leave out, such as RingfortRequestsSlow.
    disabled: []
  # A ConfigMap, which Grafana's sidecar finds by these labels.
  dashboard:
    enabled: auto
    labels:
      grafana_dashboard: "1"

# The rest is for the operator's own pod.
resources:
  requests:
    cpu: 50m
    memory: 384Mi
  limits:
    memory: 384Mi
imagePullSecrets: []
nodeSelector: {}
tolerations: []
affinity: {}
