cluster: prod
kafka:
  bootstrapServer: kafka:9093
  strimzi: {userSecret: podledger, authentication: tls, caSecret: kafka-cluster-ca-cert}
access: {kubernetes: true}
tlsSecret: tls
podSecurityContext: {runAsUser: null, runAsGroup: null, fsGroup: null}
nodeSelector: {pool: system}
tolerations: [{key: dedicated, operator: Exists}]
affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: spot, operator: DoesNotExist}]}]}}}
podAnnotations: {example.com/owner: platform}
podLabels: {team: platform}
env: [{name: PODLEDGER_CLASSPATH, value: /jars/*}]
extraVolumes: [{name: jars, emptyDir: {}}]
extraVolumeMounts: [{name: jars, mountPath: /jars}]
ingest: {replicas: 2}
serve: {nodeSelector: {pool: storage}, serviceAccountAnnotations: {example.com/role: books}}
writeback: {enabled: true}
serviceMonitor: {enabled: true, labels: {release: prometheus}}
alerts: {enabled: true, labels: {release: prometheus}, ruleLabels: {team: platform}}
dashboard: {enabled: true}
