{{/* The pod template. "args" and "files" are the part's own. */}}
{{- define "podledger.pod" -}}
{{- $values := .root.Values }}
{{- $own := get $values .part }}
{{- /* A part's own setting takes the place of the one for all. */}}
{{- $pod := dict }}
{{- range list "image" "nodeSelector" "tolerations" "affinity" "priorityClassName" "podAnnotations" "podLabels" "env" "extraVolumes" "extraVolumeMounts" "tlsSecret" }}
{{- $pod = set $pod . (get $own . | default (get $values .)) }}
{{- end }}
{{- $kafkaSecret := $own.kafkaSecret | default $values.kafka.secret }}
{{- $strimzi := include "podledger.strimzi" . }}
{{- $files := include "podledger.allFiles" . | fromYaml }}
{{- if eq (or (not (empty $values.access.tokenSecret)) $values.access.kubernetes) $values.access.noAuth }}
{{- fail "set access.kubernetes or access.tokenSecret, or else access.noAuth" }}
{{- else if and $values.access.kubernetes (not $pod.tlsSecret) (not $values.access.behindTlsProxy) }}
{{- fail (printf "with access.kubernetes, tokens that open the cluster would reach %s in the clear: set tlsSecret, or access.behindTlsProxy if a mesh encrypts" .part) }}
{{- else if and $strimzi $kafkaSecret }}
{{- fail "set a Secret with client.properties, or Strimzi's Secrets, and not both" }}
{{- end -}}
metadata:
  labels: {{- merge (include "podledger.labels" . | fromYaml) $pod.podLabels | toYaml | nindent 4 }}
  # So that a change to the files restarts the pod. Serve reads its prices and teams again by itself.
  annotations: {{ merge (dict "podledger.io/files" (omit $files "prices.yaml" "teams.yaml" | toJson | sha256sum)) $pod.podAnnotations | toJson }}
spec:
  serviceAccountName: {{ .root.Release.Name }}-{{ .part }}
  automountServiceAccountToken: {{ or (ne .part "serve") $values.access.kubernetes }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "podledger.labels" . | nindent 10 }}
  {{- range $name := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- with get $pod $name }}
  {{ $name }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  # A Service named podledger-... would otherwise set variables that read as options.
  enableServiceLinks: false
  terminationGracePeriodSeconds: 60
  imagePullSecrets: {{ toJson $values.imagePullSecrets }}
  securityContext: {{ toJson $values.podSecurityContext }}
  containers:
    - name: {{ .part }}
      image: {{ $pod.image | quote }}
      args:
        - {{ .part }}
        - --listen=0.0.0.0:8080
        - --log-json
        - {{ print "--bootstrap-server=" (required "set kafka.bootstrapServer" $values.kafka.bootstrapServer) | quote }}
        - {{ print "--topic-prefix=" $values.kafka.topicPrefix | quote }}
        {{- if $kafkaSecret }}
        - --kafka-config=/etc/podledger/kafka/client.properties
        {{- else if $strimzi }}
        - --kafka-config=/etc/podledger/files/client.properties
        {{- end }}
        {{- if $values.access.noAuth }}
        - --no-auth
        {{- end }}
        {{- if $values.access.tokenSecret }}
        - --token-file=/etc/podledger/access/tokens
        {{- end }}
        {{- if $values.access.kubernetes }}
        - --auth=kubernetes
        {{- end }}
        {{- if $values.access.behindTlsProxy }}
        - --behind-tls-proxy
        {{- end }}
        {{- if $pod.tlsSecret }}
        - --tls-cert=/etc/podledger/tls/tls.crt
        - --tls-key=/etc/podledger/tls/tls.key
        {{- end }}
        {{- if or (ne .part "serve") $values.access.kubernetes }}
        - {{ print "--cluster=" (required "set cluster to this cluster's name" $values.cluster) | quote }}
        {{- end }}
        {{- if and (ne .part "serve") $values.namespaces }}
        - --namespaces={{ join "," $values.namespaces }}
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
        {{- range $pod.env }}
        - {{ toJson . }}
        {{- end }}
      ports: [{name: http, containerPort: 8080}]
      {{- $scheme := ternary "HTTP" "HTTPS" (empty $pod.tlsSecret) }}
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
      {{- $secrets := dict "kafka" $kafkaSecret "access" $values.access.tokenSecret "tls" $pod.tlsSecret }}
      {{- $secrets = set $secrets "kafka-user" ($own.kafkaUserSecret | default $values.kafka.strimzi.userSecret) }}
      {{- $secrets = set $secrets "kafka-ca" $values.kafka.strimzi.caSecret }}
      volumeMounts:
        # RocksDB, DuckDB and the compressors unpack their native libraries here.
        - {name: tmp, mountPath: /tmp}
        {{- if eq .part "serve" }}
        - {name: data, mountPath: /data}
        {{- end }}
        {{- if $files }}
        - {name: files, mountPath: /etc/podledger/files, readOnly: true}
        {{- end }}
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - {name: {{ $name }}, mountPath: /etc/podledger/{{ $name }}, readOnly: true}
        {{- end }}
        {{- end }}
        {{- range $pod.extraVolumeMounts }}
        - {{ toJson . }}
        {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- if $files }}
    - {name: files, configMap: {name: {{ .root.Release.Name }}-{{ .part }}}}
    {{- end }}
    {{- range $name, $secret := $secrets }}
    {{- if $secret }}
    - {name: {{ $name }}, secret: {secretName: {{ $secret | quote }}}}
    {{- end }}
    {{- end }}
    {{- range $pod.extraVolumes }}
    - {{ toJson . }}
    {{- end }}
{{- end }}

{{/* Kafka's client.properties, from a KafkaUser's Secret and the cluster CA's as Strimzi writes them. Empty without those. */}}
{{- define "podledger.strimzi" -}}
{{- $strimzi := .root.Values.kafka.strimzi }}
{{- $user := (get .root.Values .part).kafkaUserSecret | default $strimzi.userSecret }}
{{- $scram := and $user (eq $strimzi.authentication "scram-sha-512") }}
{{- if or $user $strimzi.caSecret -}}
config.providers=dir
config.providers.dir.class=org.apache.kafka.common.config.provider.DirectoryConfigProvider
security.protocol={{ if not $scram }}SSL{{ else if $strimzi.tls }}SASL_SSL{{ else }}SASL_PLAINTEXT{{ end }}
{{- if $scram }}
sasl.mechanism=SCRAM-SHA-512
sasl.jaas.config=${dir:/etc/podledger/kafka-user:sasl.jaas.config}
{{- else if $user }}
ssl.keystore.type=PEM
ssl.keystore.key=${dir:/etc/podledger/kafka-user:user.key}
ssl.keystore.certificate.chain=${dir:/etc/podledger/kafka-user:user.crt}
{{- end }}
{{- if $strimzi.caSecret }}
ssl.truststore.type=PEM
ssl.truststore.location=/etc/podledger/kafka-ca/ca.crt
{{- end }}
{{- end }}
{{- end }}

{{- define "podledger.allFiles" -}}
{{- $files := .files | default dict | deepCopy }}
{{- with include "podledger.strimzi" . }}
{{- $files = set $files "client.properties" . }}
{{- end }}
{{- toYaml $files }}
{{- end }}
