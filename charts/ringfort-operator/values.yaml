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
