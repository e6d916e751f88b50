# The operator's image. An empty tag means the chart's appVersion.
image:
  repository: ringfort/operator
  tag: ""
  pullPolicy: IfNotPresent

# The image of a new Cluster that names none in spec.image. Changing it leaves running clusters as they are.
nodeImage:
  repository: ringfort/node
  tag: ""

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
