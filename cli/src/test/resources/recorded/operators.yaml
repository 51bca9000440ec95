# What the real controllers did with these is in operators.jsonl.gz: every watch event, in the order of its resourceVersion.
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: plain}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: lab}
spec:
  namespaceSelector: {}
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 300m}]}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q, namespace: queued}
spec: {clusterQueue: lab}
---
apiVersion: batch/v1
kind: Job
metadata: {name: first, namespace: queued, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: "busybox:local", command: [sleep, "10"], resources: {requests: {cpu: 200m}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: second, namespace: queued, labels: {kueue.x-k8s.io/queue-name: q}}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: c, image: "busybox:local", command: [sleep, "2"], resources: {requests: {cpu: 200m}}}]}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: q, namespace: stages}
spec: {hard: {requests.cpu: 400m}}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: tune, namespace: stages}
spec:
  replicatedJobs:
    - name: prepare
      template: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: "busybox:local", command: [sleep, "3"], resources: {requests: {cpu: 300m}}}]}}}}
    - name: train
      dependsOn: [{name: prepare, status: Complete}]
      replicas: 2
      template: {spec: {parallelism: 2, completions: 2, template: {spec: {restartPolicy: Never, containers: [{name: c, image: "busybox:local", command: [sleep, "3"], resources: {requests: {cpu: 100m}}}]}}}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: llm, namespace: serving, labels: {team: nlp}}
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 3
    leaderTemplate: {spec: {terminationGracePeriodSeconds: 1, containers: [{name: c, image: "busybox:local", command: [sleep, inf], resources: {requests: {cpu: 10m}}}]}}
    workerTemplate: {spec: {terminationGracePeriodSeconds: 1, containers: [{name: c, image: "busybox:local", command: [sleep, inf], resources: {requests: {cpu: 40m}}}]}}
