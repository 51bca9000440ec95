apiVersion: batch/v1
kind: Job
metadata: {name: j, generation: 1, ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: c, controller: true}]}
spec:
  parallelism: 2
  completions: 3
  template: &template
    metadata: {labels: {app: a}}
    spec: {containers: [{name: c, resources: {requests: {cpu: 0.5}, limits: {nvidia.com/gpu: !!int 1}}}]}
  unused: *template
status: {failed: 1, conditions: [{type: Failed, status: "True", message: "password=x", lastTransitionTime: 2026-03-01T00:00:00Z}]}
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 1, count/pods: 2}, scopes: [BestEffort]}, status: {used: {cpu: 1}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, default: {cpu: 1}, maxLimitRequestRatio: {cpu: 2}}]}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {replicas: 2, selector: {matchExpressions: [{key: a, operator: In, values: [b]}]}, template: {spec: {containers: [{name: c}]}}}}
  - {apiVersion: spark.apache.org/v1, kind: SparkApplication, metadata: {name: s}, spec: {sparkConf: {spark.executor.memory: 1g, spark.executor.instances: "2"}}, status: {currentState: {currentStateSummary: Succeeded}}}
  - {apiVersion: bkbcs.tencent.com/v2, kind: TaskGroup, metadata: {name: t}, spec: {AppID: a, Status: Running, LaunchResource: {Cpus: 1, Mem: 64}}}
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {maxReplicas: 2, scaleTargetRef: {kind: Deployment, name: d}}}
  - {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {targetRef: {kind: Job, name: j}, recommenders: [{name: podledger}], resourcePolicy: {containerPolicies: [{containerName: "*", maxAllowed: {cpu: 1}}]}}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: p, deletionTimestamp: "2026-03-01T00:00:00Z", deletionGracePeriodSeconds: 30}
    spec: {containers: [{name: c}]}
    status: {containerStatuses: [{name: c, state: {terminated: {reason: OOMKilled, exitCode: 137, finishedAt: "2026-03-01T00:00:00Z"}}}]}
