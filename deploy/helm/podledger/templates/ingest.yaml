{{- define "podledger.ingest.rules" }}
- {apiGroups: [""], resources: [pods, resourcequotas, limitranges], verbs: [list, watch]}
- {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [list, watch]}
- {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list, watch]}
- {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications, scheduledsparkapplications], verbs: [list, watch]}
- {apiGroups: [spark.apache.org], resources: [sparkapplications], verbs: [list, watch]}
- {apiGroups: [bkbcs.tencent.com], resources: [applications, taskgroups], verbs: [list, watch]}
- {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
- {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [list, watch]}
{{- if ne (toString .Values.ingest.metrics | replace "false" "off") "off" }}
- {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list]}
{{- end }}
{{- end }}

{{- define "podledger.ingest.namespaces" }}
- {apiGroups: [""], resources: [namespaces], resourceNames: {{ toJson .Values.namespaces }}, verbs: [list, watch]}
# Its UID tells one cluster from another.
- {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
{{- end }}

{{- if .Values.ingest.enabled }}
{{- /* Unquoted, off is a boolean in YAML. */}}
{{- $metrics := toString .Values.ingest.metrics | replace "false" "off" }}
{{ include "podledger.client" (dict "root" . "part" "ingest" "args" (list (print "--metrics=" $metrics)) "rules" (include "podledger.ingest.rules" .)) }}
{{ include "podledger.grant" (dict "root" . "part" "ingest" "name" "namespaces" "rules" (include "podledger.ingest.namespaces" .)) }}
{{- end }}
