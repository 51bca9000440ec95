{{- define "podledger.writeback.rules" }}
- {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [list]}
- {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers/status], verbs: [patch]}
- {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalercheckpoints], verbs: [list, create, patch, delete]}
{{- end }}

{{- if .Values.writeback.enabled }}
{{ include "podledger.client" (dict "root" . "part" "writeback" "args" list "rules" (include "podledger.writeback.rules" .)) }}
{{- end }}
