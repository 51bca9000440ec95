{{- define "podledger.ingest.rules" }}
- {apiGroups: [""], resources: [pods, resourcequotas, limitranges, persistentvolumeclaims], verbs: [list, watch]}
- {apiGroups: [resource.k8s.io], resources: [resourceclaims, resourceclaimtemplates], verbs: [list, watch]}
- {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets, replicasets], verbs: [list, watch]}
- {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list, watch]}
- {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications, scheduledsparkapplications], verbs: [list, watch]}
- {apiGroups: [spark.apache.org], resources: [sparkapplications], verbs: [list, watch]}
- {apiGroups: [ray.io], resources: [rayclusters, rayjobs, rayservices], verbs: [list, watch]}
- {apiGroups: [jobset.x-k8s.io], resources: [jobsets], verbs: [list, watch]}
- {apiGroups: [trainer.kubeflow.org], resources: [trainjobs], verbs: [list, watch]}
- {apiGroups: [kubeflow.org], resources: [pytorchjobs, tfjobs, xgboostjobs, mpijobs], verbs: [list, watch]}
- {apiGroups: [batch.volcano.sh], resources: [jobs, cronjobs], verbs: [list, watch]}
- {apiGroups: [argoproj.io], resources: [workflows, cronworkflows, rollouts], verbs: [list, watch]}
- {apiGroups: [leaderworkerset.x-k8s.io], resources: [leaderworkersets], verbs: [list, watch]}
- {apiGroups: [tekton.dev], resources: [taskruns, pipelineruns], verbs: [list, watch]}
- {apiGroups: [keda.sh], resources: [scaledjobs], verbs: [list, watch]}
- {apiGroups: [kueue.x-k8s.io], resources: [localqueues, workloads], verbs: [list, watch]}
- {apiGroups: [flink.apache.org], resources: [flinkdeployments], verbs: [list, watch]}
- {apiGroups: [bkbcs.tencent.com], resources: [applications, taskgroups], verbs: [list, watch]}
- {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
- {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalers], verbs: [list, watch]}
{{- range .Values.ingest.kinds }}
- {apiGroups: [{{ quote .group }}], resources: [{{ required "give each of ingest.kinds its resource, the plural" .resource | quote }}], verbs: [list, watch]}
{{- end }}
{{- if ne (toString .Values.ingest.metrics | replace "false" "off") "off" }}
- {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [list]}
- {apiGroups: [autoscaling.k8s.io], resources: [verticalpodautoscalercheckpoints], verbs: [list]}
{{- end }}
{{- end }}

{{- define "podledger.ingest.namespaces" }}
- {apiGroups: [""], resources: [namespaces], resourceNames: {{ toJson .Values.namespaces }}, verbs: [list, watch]}
- {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
- {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [list, watch]}
- {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [list, watch]}
- {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list, watch]}
- {apiGroups: [resource.k8s.io], resources: [deviceclasses], verbs: [list, watch]}
- {apiGroups: [kueue.x-k8s.io], resources: [clusterqueues, cohorts, resourceflavors], verbs: [list, watch]}
# Its UID tells one cluster from another.
- {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
{{- end }}

{{- if .Values.ingest.enabled }}
{{- /* Unquoted, off is a boolean in YAML. */}}
{{- $metrics := toString .Values.ingest.metrics | replace "false" "off" }}
{{- /* The values are the installation's settings, so a new pod takes over from one that has the old. */}}
{{- $args := list (print "--metrics=" $metrics) "--change-settings" }}
{{- if .Values.ingest.keepMessages }}
{{- $args = append $args "--keep-messages" }}
{{- end }}
{{- with .Values.ingest.teamLabels }}
{{- $args = append $args (print "--team-label=" (join "," .)) }}
{{- end }}
{{- with .Values.ingest.nodeLabels }}
{{- $args = append $args (print "--node-labels=" (join "," .)) }}
{{- end }}
{{- with .Values.ingest.keepLabels }}
{{- $args = append $args (print "--keep-labels=" (join "," .)) }}
{{- end }}
{{- $files := dict }}
{{- with .Values.ingest.kinds }}
{{- $kinds := list }}
{{- range . }}
{{- $kinds = append $kinds (omit . "resource") }}
{{- end }}
{{- $files = dict "kinds.yaml" (toYaml (dict "kinds" $kinds)) }}
{{- $args = append $args "--kinds=/etc/podledger/files/kinds.yaml" }}
{{- end }}
{{ include "podledger.client" (dict "root" . "part" "ingest" "args" $args "files" $files "rules" (include "podledger.ingest.rules" .)) }}
{{ include "podledger.grant" (dict "root" . "part" "ingest" "name" "namespaces" "rules" (include "podledger.ingest.namespaces" .)) }}
{{- end }}
