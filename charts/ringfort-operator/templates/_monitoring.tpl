{{/* Is not empty if the part is to be installed: .enabled is true, or it is auto and the cluster knows .kind. */}}
{{- define "ringfort.monitors" -}}
{{- if eq (toString .enabled) "auto" -}}
{{- if .root.Capabilities.APIVersions.Has (printf "monitoring.coreos.com/v1/%s" .kind) }}true{{ end -}}
{{- else if .enabled -}}
true
{{- end -}}
{{- end -}}

{{/* The metadata of an object that others find by the labels in .labels. */}}
{{- define "ringfort.monitoring.metadata" -}}
name: {{ include "ringfort.name" .root }}{{ .suffix }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- merge (dict) (.labels | default dict) (include "ringfort.labels" .root | fromYaml) | toYaml | nindent 2 }}
{{- end -}}
