# Build it from the Dockerfile, and push it where the cluster can pull it.
image: podledger:0.3.0
imagePullSecrets: []

# This cluster's name in the books. Required for ingest and writeback.
cluster: ""
# Only these namespaces, with a Role in each in place of a ClusterRole. Empty for all.
namespaces: []

kafka:
  bootstrapServer: ""
  topicPrefix: podledger.
  # Permanent. Empty takes that of the topics, or 4 for new ones.
  partitions: ""
  replicationFactor: ""
  # A Secret with client.properties and the files that it names, mounted at /etc/podledger/kafka.
  # Each part can have its own: ingest.kafkaSecret, serve.kafkaSecret, writeback.kafkaSecret.
  secret: ""
  # Or Strimzi's Secrets as they are, in this namespace.
  strimzi:
    # A KafkaUser's. Each part can have its own: ingest.kafkaUserSecret, and so on.
    userSecret: ""
    # That user's: scram-sha-512 or tls.
    authentication: scram-sha-512
    # Whether the listener has TLS, and the Secret with its ca.crt: <kafka>-cluster-ca-cert.
    tls: true
    caSecret: ""

# Set either or both of the first two, or else noAuth.
access:
  # Callers use their own Kubernetes tokens, and see the namespaces whose pods they may list.
  kubernetes: false
  # A Secret whose key "tokens" is the token file.
  tokenSecret: ""
  noAuth: false
  # Those tokens open the cluster, so `kubernetes` needs a tlsSecret, unless a mesh encrypts all traffic to and between the pods.
  behindTlsProxy: false

# To have the cluster choose the UID, as OpenShift does, set the three numbers to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}

# For all parts. Each of these, and image, can be set under ingest, serve or writeback too, and then takes the place of this one.
# A Secret with tls.crt, tls.key and ca.crt, for HTTPS. The certificate names <release>-<part>.<namespace>.svc, and for
# serve also *.<release>-peers.<namespace>.svc.
tlsSecret: ""
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
podAnnotations: {}
podLabels: {}
serviceAccountAnnotations: {}
env: []
extraVolumes: []
extraVolumeMounts: []

ingest:
  enabled: true
  # A second one stands by, and takes over when the first has been silent for 15 s.
  replicas: 1
  metrics: all
  # Labels that applications and completions carry.
  keepLabels: []
  # The redacted text of failures' messages goes on the topics, though it may still hold a secret.
  keepMessages: false
  # The labels that name a team, in order, and those that make a node's class. Empty for the usual ones.
  teamLabels: []
  nodeLabels: []
  # The entries of a --kinds file. Each also has `resource`, the kind's plural, for ingest's role.
  kinds: []
  kafkaSecret: ""
  extraArgs: []
  resources:
    requests: {cpu: 250m, memory: 768Mi}
    limits: {memory: 768Mi}

# Where several clusters share one Kafka, enable this in only one of them.
serve:
  enabled: true
  replicas: 2
  storage: 20Gi
  storageClass: ""
  # The content of a --prices file, and the entries of a --teams file. A change reaches running pods.
  prices: {}
  teams: {}
  kafkaSecret: ""
  extraArgs: []
  resources:
    requests: {cpu: 500m, memory: 2Gi}
    limits: {memory: 2Gi}

# The validating webhook. It needs a tlsSecret and access.tokenSecret.
admission:
  enabled: false
  # For a job that does not fit, and where the books cannot tell or be reached: warn or deny.
  mode: warn
  inDoubt: warn
  # One with +admit alone, in lower-case letters and digits. It goes in the webhook's path, and can hold no room.
  # Leave it empty if the API server sends one as a header.
  token: ""
  # The PEM that signed serve's certificate; or an annotation that has it injected.
  caBundle: ""
  annotations: {}

writeback:
  enabled: false
  kafkaSecret: ""
  extraArgs: []
  resources:
    requests: {cpu: 50m, memory: 512Mi}
    limits: {memory: 512Mi}

# For the Prometheus operator, which picks these up by their labels.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  # A Secret whose key "token" is a +metrics token. With access.kubernetes and a tlsSecret, Prometheus's own account will do.
  tokenSecret: ""
alerts:
  enabled: false
  labels: {}
  # Added to each alert, for routing.
  ruleLabels: {}

# A ConfigMap for Grafana's sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}
