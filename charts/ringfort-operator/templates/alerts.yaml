{{- $values := .Values.monitoring.alerts }}
{{- if include "ringfort.monitors" (dict "root" . "enabled" $values.enabled "kind" "PrometheusRule") }}
{{- $groups := list }}
{{- $unknown := $values.disabled }}
{{- range (.Files.Get "files/alerts.yaml" | fromYaml).groups }}
  {{- $rules := list }}
  {{- range .rules }}
    {{- $unknown = without $unknown .alert }}
    {{- if not (has .alert $values.disabled) }}{{ $rules = append $rules . }}{{ end }}
  {{- end }}
  {{- $groups = append $groups (dict "name" .name "rules" $rules) }}
{{- end }}
{{- with $unknown }}{{ fail (printf "monitoring.alerts.disabled: there is no alert %s" (join ", " .)) }}{{ end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "ringfort.monitoring.metadata" (dict "root" . "suffix" "" "labels" .Values.monitoring.labels) | nindent 2 }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
