{{- $values := .Values.monitoring.podMonitors }}
{{- if include "ringfort.monitors" (dict "root" . "enabled" $values.enabled "kind" "PodMonitor") }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "ringfort.monitoring.metadata" (dict "root" . "suffix" "-nodes" "labels" .Values.monitoring.labels) | nindent 2 }}
spec:
  namespaceSelector:
    {{- with .Values.watchNamespace }}
    matchNames: [{{ . | quote }}]
    {{- else }}
    any: true
    {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: ringfort
      app.kubernetes.io/managed-by: ringfort-operator
  podMetricsEndpoints:
    - port: metrics
      interval: {{ $values.interval | quote }}
      # ringfort_node_info has a datacenter of its own.
      honorLabels: true
      relabelings:
        # Not "cluster", by which many installations mean the Kubernetes cluster.
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_ringfort_dev_cluster], targetLabel: ringfort_cluster}
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_ringfort_dev_datacenter], targetLabel: datacenter}
        # A pod's address changes at every start, and its name does not.
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_name], targetLabel: instance}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "ringfort.monitoring.metadata" (dict "root" . "suffix" "" "labels" .Values.monitoring.labels) | nindent 2 }}
spec:
  namespaceSelector:
    matchNames: [{{ .Release.Namespace | quote }}]
  selector:
    matchLabels:
      {{- include "ringfort.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: probes
      interval: {{ $values.interval | quote }}
      # Keeps the namespace of each resource, in place of the operator's.
      honorLabels: true
{{- end }}
