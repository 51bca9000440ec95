{{- if .Values.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "podledger.metadata" (dict "root" . "part" "alerts" "labels" .Values.alerts.labels) | nindent 2 }}
{{- $spec := .Files.Get "files/alerts.yaml" | fromYaml }}
{{- range (first $spec.groups).rules }}
{{- $_ := mergeOverwrite .labels $.Values.alerts.ruleLabels }}
{{- end }}
spec: {{- toYaml $spec | nindent 2 }}
{{- end }}
