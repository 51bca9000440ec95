{{/* Each of these takes a dict: "root" is the chart's context, and "part" is ingest, serve or writeback. */}}

{{- define "podledger.labels" -}}
app.kubernetes.io/name: podledger
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- define "podledger.metadata" -}}
name: {{ .root.Release.Name }}-{{ .name | default .part }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{- merge (include "podledger.labels" . | fromYaml) (.labels | default dict) | toYaml | nindent 2 }}
{{- end }}

{{/* What each part has beside its pods: its account, its files, and how it is scraped. */}}
{{- define "podledger.beside" -}}
{{- $values := .root.Values }}
{{- $own := get $values .part }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "podledger.metadata" . | nindent 2 }}
  annotations: {{ $own.serviceAccountAnnotations | default $values.serviceAccountAnnotations | toJson }}
{{- with include "podledger.allFiles" . | fromYaml }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "podledger.metadata" $ | nindent 2 }}
data: {{- toYaml . | nindent 2 }}
{{- end }}
{{- if $values.access.kubernetes }}
{{ include "podledger.grant" (dict "root" .root "part" .part "name" (print .part "-reviews") "rules" (include "podledger.reviews" .)) }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "podledger.metadata" . | nindent 2 }}
    podledger.io/scraped: "true"
spec:
  selector: {{- include "podledger.labels" . | nindent 4 }}
  ports: [{name: http, port: 8080, targetPort: http}]
{{- with $values.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "podledger.metadata" (merge (dict "labels" .labels) $) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "podledger.labels" $ | nindent 6 }}
      podledger.io/scraped: "true"
  endpoints:
    - port: http
      interval: {{ .interval }}
      # Each series names the namespace that it is about, and not podledger's own.
      honorLabels: true
      {{- if .tokenSecret }}
      authorization: {credentials: {name: {{ quote .tokenSecret }}, key: token}}
      {{- else if and $values.access.kubernetes ($own.tlsSecret | default $values.tlsSecret) }}
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      {{- else if not $values.access.noAuth }}
      {{- fail "set serviceMonitor.tokenSecret to a Secret whose key token has a +metrics token" }}
      {{- end }}
      {{- with $own.tlsSecret | default $values.tlsSecret }}
      scheme: https
      tlsConfig:
        serverName: {{ $.root.Release.Name }}-{{ $.part }}.{{ $.root.Release.Namespace }}.svc
        ca: {secret: {name: {{ quote . }}, key: ca.crt}}
      {{- end }}
{{- end }}
{{- end }}
---
{{- end }}

{{- define "podledger.reviews" }}
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- {apiGroups: [""], resources: [namespaces], verbs: [list]}
{{- end }}

{{/* A part that talks to the API server: its account, "rules" for it, and its Deployment. */}}
{{- define "podledger.client" -}}
{{- $ := . }}
{{ include "podledger.beside" . }}
{{- range .root.Values.namespaces | default (list "") }}
{{ include "podledger.grant" (dict "root" $.root "part" $.part "namespace" . "rules" $.rules) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "podledger.metadata" . | nindent 2 }}
spec:
  replicas: {{ (get .root.Values .part).replicas | default 1 }}
  selector:
    matchLabels: {{- include "podledger.labels" . | nindent 6 }}
  template: {{- include "podledger.pod" . | nindent 4 }}
{{- end }}

{{/* A role and its binding, in "namespace" or, if that is empty, in the whole cluster. */}}
{{- define "podledger.grant" -}}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $name := print .root.Release.Namespace ":" .root.Release.Name "-" (.name | default .part) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
rules: {{- .rules | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name | quote }}
  {{- with .namespace }}
  namespace: {{ . | quote }}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name | quote }}}
subjects:
  - {kind: ServiceAccount, name: {{ .root.Release.Name }}-{{ .part }}, namespace: {{ .root.Release.Namespace | quote }}}
{{- end }}
