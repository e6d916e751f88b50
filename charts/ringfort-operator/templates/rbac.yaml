apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "ringfort.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "ringfort.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "ringfort.name" . }}
  labels:
    {{- include "ringfort.labels" . | nindent 4 }}
rules:
  - apiGroups: [ringfort.dev]
    resources: [clusters]
    verbs: [get, list, watch]
  # patch adds and removes the finalizer.
  - apiGroups: [ringfort.dev]
    resources: [keyspaces]
    verbs: [get, list, watch, patch]
  # clusters/finalizers lets owned objects hold up a foreground deletion.
  - apiGroups: [ringfort.dev]
    resources: [clusters/status, clusters/finalizers, keyspaces/status]
    verbs: [update]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, delete]
  # The operator can neither delete a volume nor list or delete Secrets.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, update]
  # For the zone of a pod's machine, which becomes its rack.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "ringfort.name" . }}
  labels:
    {{- include "ringfort.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "ringfort.name" . }}
subjects:
  - kind: ServiceAccount
    name: {{ include "ringfort.name" . }}
    namespace: {{ .Release.Namespace | quote }}
