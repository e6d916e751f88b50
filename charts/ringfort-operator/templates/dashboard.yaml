{{- $values := .Values.monitoring.dashboard }}
{{- if include "ringfort.monitors" (dict "root" . "enabled" $values.enabled "kind" "PodMonitor") }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "ringfort.monitoring.metadata" (dict "root" . "suffix" "-dashboard" "labels" $values.labels) | nindent 2 }}
data:
  ringfort.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
