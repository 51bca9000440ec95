{{- if .Values.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "podledger.metadata" (dict "root" . "part" "dashboard" "labels" .Values.dashboard.labels) | nindent 2 }}
data:
  podledger.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
