apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "ringfort.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "ringfort.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "ringfort.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "ringfort.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ include "ringfort.name" . }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/opt/ringfort/bin/ringfort-operator]
          env:
            - name: RINGFORT_NODE_IMAGE
              value: "{{ .Values.nodeImage.repository }}:{{ .Values.nodeImage.tag | default .Chart.AppVersion }}"
            - name: RINGFORT_NAMESPACE
              value: {{ .Values.watchNamespace | quote }}
            - name: RINGFORT_LEASE
              value: {{ include "ringfort.name" . }}
            - name: RINGFORT_LOG_LEVEL
              value: {{ .Values.logLevel | quote }}
            - name: RINGFORT_LOG_FORMAT
              value: {{ .Values.logFormat | quote }}
          ports:
            - name: probes
              containerPort: 8080
          startupProbe:
            httpGet: {path: /livez, port: 8080}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /livez, port: 8080}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: 8080}
            periodSeconds: 3
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
