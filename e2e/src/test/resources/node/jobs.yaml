# No two Jobs ask for the same. A container that waits for /gate/open runs until the test has made that file, and
# one that is told to stop takes three seconds over it, during which it is still charged.
apiVersion: batch/v1
kind: Job
metadata: {name: succeeds, namespace: jobs}
spec:
  completions: 2
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      volumes: [{name: gate, hostPath: {path: "GATE"}}]
      containers:
        - name: work
          image: busybox:local
          command: [sh, -c, "until [ -e /gate/open ]; do sleep 1; done"]
          volumeMounts: [{name: gate, mountPath: /gate}]
          resources: {requests: {cpu: 30m, memory: 20Mi}, limits: {cpu: 200m, memory: 50M}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: fails, namespace: jobs}
spec:
  backoffLimit: 1
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: work
          image: busybox:local
          command: [sh, -c, "sleep 4; exit 3"]
          resources: {requests: {cpu: 40m, memory: 24Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: overruns, namespace: jobs}
spec:
  activeDeadlineSeconds: 20
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: work
          image: busybox:local
          command: [sh, -c, "trap 'sleep 3; exit 143' TERM; sleep inf & wait"]
          resources: {requests: {cpu: 50m, memory: 28Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: has-sidecar, namespace: jobs}
spec:
  template:
    spec:
      restartPolicy: Never
      volumes: [{name: gate, hostPath: {path: "GATE"}}]
      initContainers:
        - name: sidecar
          image: busybox:local
          restartPolicy: Always
          command: [sh, -c, "trap 'sleep 3; exit 143' TERM; sleep inf & wait"]
          resources: {requests: {cpu: 25m, memory: 16Mi}}
      containers:
        - name: work
          image: busybox:local
          command: [sh, -c, "until [ -e /gate/open ]; do sleep 1; done"]
          volumeMounts: [{name: gate, mountPath: /gate}]
          resources: {requests: {cpu: 60m, memory: 32Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: is-suspended, namespace: paused}
spec:
  template:
    spec:
      restartPolicy: Never
      volumes: [{name: gate, hostPath: {path: "GATE"}}]
      containers:
        - name: work
          image: busybox:local
          command: [sh, -c, "trap 'sleep 3; exit 143' TERM; until [ -e /gate/open ]; do sleep 1; done"]
          volumeMounts: [{name: gate, mountPath: /gate}]
          resources: {requests: {cpu: 70m, memory: 36Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: loses-namespace, namespace: doomed}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: work
          image: busybox:local
          command: [sh, -c, "trap 'sleep 3; exit 143' TERM; sleep inf & wait"]
          resources: {requests: {cpu: 80m, memory: 40Mi}}
