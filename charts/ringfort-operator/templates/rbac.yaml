{{- define "ringfort.rules.resources" }}
# patch adds and removes finalizers.
- apiGroups: [ringfort.dev]
  resources: [clusters, keyspaces]
  verbs: [get, list, watch, patch]
- apiGroups: [ringfort.dev]
  resources: [roles, backupschedules]
  verbs: [get, list, watch]
# A schedule creates and deletes Backups.
- apiGroups: [ringfort.dev]
  resources: [backups]
  verbs: [get, list, watch, create, patch, delete]
# clusters/finalizers lets owned objects hold up a foreground deletion.
- apiGroups: [ringfort.dev]
  resources: [clusters/status, clusters/finalizers, keyspaces/status, roles/status, backups/status, backupschedules/status]
  verbs: [update]
- apiGroups: [apps]
  resources: [statefulsets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [get, create, patch, delete]
- apiGroups: [""]
  resources: [services]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch, delete]
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  verbs: [get, list, patch, delete]
# The operator cannot list Secrets.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, create, update, delete]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}

{{- define "ringfort.rules.zones" }}
# For the zone of a pod's machine, which becomes its rack.
- apiGroups: [""]
  resources: [nodes]
  verbs: [get]
{{- end }}

{{- define "ringfort.rules.election" }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "ringfort.name" . }}]
  verbs: [get, update, patch]
{{- end -}}

apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "ringfort.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "ringfort.labels" . | nindent 4 }}
---
{{ include "ringfort.grant" (dict "root" . "purpose" "resources" "rules" "ringfort.rules.resources" "namespace" .Values.watchNamespace) }}
---
{{ include "ringfort.grant" (dict "root" . "purpose" "zones" "rules" "ringfort.rules.zones") }}
---
{{ include "ringfort.grant" (dict "root" . "purpose" "election" "rules" "ringfort.rules.election" "namespace" .Release.Namespace) }}
