# Build it from the Dockerfile, and push it where the cluster can pull it.
image: podledger:0.1.0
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

# One of these two is required.
access:
  # A Secret whose key "tokens" is the token file.
  tokenSecret: ""
  noAuth: false

ingest:
  enabled: true
  metrics: all
  # Labels that applications and completions carry.
  keepLabels: []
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
  # A Secret with tls.crt, tls.key and ca.crt. The certificate must also name *.<release>-peers.<namespace>.svc.
  tlsSecret: ""
  storage: 20Gi
  storageClass: ""
  # The content of a --prices file, and the entries of a --teams file. A change reaches running pods.
  prices: {}
  teams: {}
  kafkaSecret: ""
  extraArgs: []
  resources:
    requests: {cpu: 500m, memory: 1536Mi}
    limits: {memory: 1536Mi}

# The validating webhook. It needs serve.tlsSecret and access.tokenSecret.
admission:
  enabled: false
  # For a job that does not fit, and where the books cannot tell or be reached: warn or deny.
  mode: warn
  inDoubt: warn
  # One with +admit, in lower-case letters and digits. Leave it empty if the API server sends it as a header.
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

# A PrometheusRule, for the Prometheus operator.
alerts:
  enabled: false
