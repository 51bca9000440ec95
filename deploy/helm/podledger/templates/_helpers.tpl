{{/* Each of these takes a dict: "root" is the chart's context, and "part" is ingest, serve or writeback. */}}

{{- define "podledger.labels" -}}
app.kubernetes.io/name: podledger
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- define "podledger.metadata" -}}
name: {{ .root.Release.Name }}-{{ .name | default .part }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{- include "podledger.labels" . | nindent 2 }}
{{- end }}

{{/* A ConfigMap of "files", if there are any. */}}
{{- define "podledger.files" -}}
{{- with .files }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "podledger.metadata" $ | nindent 2 }}
data: {{- toYaml . | nindent 2 }}
---
{{- end }}
{{- end }}

{{/* The pod template. "args" and "files" are the part's own. */}}
{{- define "podledger.pod" -}}
{{- $values := .root.Values }}
{{- $own := get $values .part }}
{{- $kafkaSecret := $own.kafkaSecret | default $values.kafka.secret }}
{{- if eq (empty $values.access.tokenSecret) (not $values.access.noAuth) }}
{{- fail "set one of access.tokenSecret and access.noAuth" }}
{{- end -}}
metadata:
  labels: {{- include "podledger.labels" . | nindent 4 }}
  {{- if and .files (ne .part "serve") }}
  # So that a change to them restarts the pod. Serve reads its own again.
  annotations: {podledger.io/files: {{ toJson .files | sha256sum | quote }}}
  {{- end }}
spec:
  {{- if eq .part "serve" }}
  automountServiceAccountToken: false
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "podledger.labels" . | nindent 10 }}
  {{- else }}
  serviceAccountName: {{ .root.Release.Name }}-{{ .part }}
  {{- end }}
  # A Service named podledger-... would otherwise set variables that read as options.
  enableServiceLinks: false
  terminationGracePeriodSeconds: 60
  imagePullSecrets: {{ toJson $values.imagePullSecrets }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: {{ .part }}
      image: {{ $values.image | quote }}
      args:
        - {{ .part }}
        - --listen=0.0.0.0:8080
        - --log-json
        - {{ print "--bootstrap-server=" (required "set kafka.bootstrapServer" $values.kafka.bootstrapServer) | quote }}
        - {{ print "--topic-prefix=" $values.kafka.topicPrefix | quote }}
        {{- if $kafkaSecret }}
        - --kafka-config=/etc/podledger/kafka/client.properties
        {{- end }}
        - {{ ternary "--no-auth" "--token-file=/etc/podledger/access/tokens" (empty $values.access.tokenSecret) }}
        {{- if ne .part "serve" }}
        - {{ print "--cluster=" (required "set cluster to this cluster's name" $values.cluster) | quote }}
        {{- with $values.namespaces }}
        - --namespaces={{ join "," . }}
        {{- end }}
        {{- end }}
        {{- if ne .part "writeback" }}
        {{- with $values.kafka.partitions }}
        - --partitions={{ . }}
        {{- end }}
        {{- with $values.kafka.replicationFactor }}
        - --replication-factor={{ . }}
        {{- end }}
        {{- end }}
        {{- range concat .args $own.extraArgs }}
        - {{ . | quote }}
        {{- end }}
      env:
        - name: POD
          valueFrom: {fieldRef: {fieldPath: metadata.name}}
      ports: [{name: http, containerPort: 8080}]
      {{- $scheme := ternary "HTTP" "HTTPS" (empty $own.tlsSecret) }}
      startupProbe:
        httpGet: {path: /livez, port: http, scheme: {{ $scheme }}}
        periodSeconds: 3
        failureThreshold: 60
      livenessProbe:
        httpGet: {path: /livez, port: http, scheme: {{ $scheme }}}
        timeoutSeconds: 5
      readinessProbe:
        httpGet: {path: /readyz, port: http, scheme: {{ $scheme }}}
        periodSeconds: 5
        timeoutSeconds: 5
      resources: {{ toJson $own.resources }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      {{- $secrets := dict "kafka" $kafkaSecret "access" $values.access.tokenSecret "tls" $own.tlsSecret }}
      volumeMounts:
        # RocksDB and the compressors unpack their native libraries here.
        - {name: tmp, mountPath: /tmp}
        {{- if eq .part "serve" }}
        - {name: data, mountPath: /data}
        {{- end }}
        {{- if .files }}
        - {name: files, mountPath: /etc/podledger/files, readOnly: true}
        {{- end }}
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - {name: {{ $name }}, mountPath: /etc/podledger/{{ $name }}, readOnly: true}
        {{- end }}
        {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- if .files }}
    - {name: files, configMap: {name: {{ .root.Release.Name }}-{{ .part }}}}
    {{- end }}
    {{- range $name, $secret := $secrets }}
    {{- if $secret }}
    - {name: {{ $name }}, secret: {secretName: {{ $secret | quote }}}}
    {{- end }}
    {{- end }}
{{- end }}

{{/* A part that talks to the API server: its account, "rules" for it, and its Deployment. */}}
{{- define "podledger.client" -}}
{{- $ := . }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "podledger.metadata" . | nindent 2 }}
{{- range .root.Values.namespaces | default (list "") }}
{{ include "podledger.grant" (dict "root" $.root "part" $.part "namespace" . "rules" $.rules) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "podledger.metadata" . | nindent 2 }}
spec:
  replicas: 1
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
