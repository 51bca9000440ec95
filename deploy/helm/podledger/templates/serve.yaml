{{- if .Values.serve.enabled }}
{{- $serve := dict "root" . "part" "serve" }}
{{- $args := list "--data-dir=/data" (printf "--advertise=$(POD).%s-peers.%s.svc:8080" .Release.Name .Release.Namespace) }}
{{- if or .Values.serve.tlsSecret .Values.tlsSecret }}
{{- $args = append $args "--certificate-authority=/etc/podledger/tls/ca.crt" }}
{{- end }}
{{- if .Values.admission.enabled }}
{{- $args = concat $args (list (print "--admission=" .Values.admission.mode) (print "--admission-in-doubt=" .Values.admission.inDoubt)) }}
{{- end }}
{{- $files := dict }}
{{- with .Values.serve.prices }}
{{- $files = set $files "prices.yaml" (toYaml .) }}
{{- $args = append $args "--prices=/etc/podledger/files/prices.yaml" }}
{{- end }}
{{- with .Values.serve.teams }}
{{- $files = set $files "teams.yaml" (toYaml (dict "teams" .)) }}
{{- $args = append $args "--teams=/etc/podledger/files/teams.yaml" }}
{{- end }}
{{ include "podledger.beside" (dict "root" . "part" "serve" "files" $files) }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "podledger.metadata" $serve | nindent 2 }}
spec:
  replicas: {{ .Values.serve.replicas }}
  serviceName: {{ .Release.Name }}-peers
  podManagementPolicy: Parallel
  # Time for an instance that has just come back to warm its standbys before the next one goes.
  minReadySeconds: 30
  selector:
    matchLabels: {{- include "podledger.labels" $serve | nindent 6 }}
  template: {{- include "podledger.pod" (dict "root" . "part" "serve" "args" $args "files" $files) | nindent 4 }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.serve.storageClass }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources: {requests: {storage: {{ .Values.serve.storage }}}}
---
apiVersion: v1
kind: Service
metadata: {{- include "podledger.metadata" (dict "root" . "part" "serve" "name" "peers") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "podledger.labels" $serve | nindent 4 }}
  ports: [{name: http, port: 8080, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "podledger.metadata" $serve | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "podledger.labels" $serve | nindent 6 }}
{{- end }}
