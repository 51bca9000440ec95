{{- if and .Values.serve.enabled .Values.admission.enabled }}
{{- if not (and (or .Values.serve.tlsSecret .Values.tlsSecret) .Values.access.tokenSecret) }}
{{- fail "admission needs a tlsSecret and access.tokenSecret" }}
{{- end }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Namespace }}-{{ .Release.Name }}
  labels: {{- include "podledger.labels" (dict "root" . "part" "serve") | nindent 4 }}
  annotations: {{ toJson .Values.admission.annotations }}
webhooks:
  - name: quota.podledger.io
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    failurePolicy: {{ ternary "Fail" "Ignore" (and (eq .Values.admission.mode "deny") (eq .Values.admission.inDoubt "deny")) }}
    clientConfig:
      {{- with .Values.admission.caBundle }}
      caBundle: {{ b64enc . }}
      {{- end }}
      service:
        namespace: {{ .Release.Namespace | quote }}
        name: {{ .Release.Name }}-serve
        port: 8080
        path: /v1/admission{{ with .Values.admission.token }}/{{ . }}{{ end }}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ .Release.Namespace | quote }}, kube-system]}
        {{- with .Values.namespaces }}
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
        {{- end }}
    rules:
      {{- $judged := list
        (list "apps" "deployments" "deployments/scale" "statefulsets" "statefulsets/scale")
        (list "batch" "jobs")
        (list "argoproj.io" "rollouts" "rollouts/scale")
        (list "leaderworkerset.x-k8s.io" "leaderworkersets")
        (list "sparkoperator.k8s.io" "sparkapplications")
        (list "spark.apache.org" "sparkapplications")
        (list "ray.io" "rayclusters" "rayjobs" "rayservices")
        (list "jobset.x-k8s.io" "jobsets")
        (list "kubeflow.org" "pytorchjobs" "tfjobs" "xgboostjobs" "mpijobs")
        (list "batch.volcano.sh" "jobs")
        (list "flink.apache.org" "flinkdeployments") }}
      {{- range .Values.ingest.kinds }}
      {{- $judged = append $judged (list .group .resource) }}
      {{- end }}
      {{- range $judged }}
      - {operations: [CREATE, UPDATE], scope: Namespaced, apiGroups: [{{ first . | quote }}], apiVersions: ["*"], resources: {{ toJson (rest .) }}}
      {{- end }}
{{- end }}
