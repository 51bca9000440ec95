# A running Spark executor, for the benchmarks. With its defaults and managed fields it is about as large as a real one.
apiVersion: v1
kind: Pod
metadata:
  name: pod-name
  labels:
    sparkoperator.k8s.io/app-name: application-name
    sparkoperator.k8s.io/launched-by-spark-operator: "true"
    sparkoperator.k8s.io/submission-id: 0d9f3c1e-52a7-4b8e-9c61-7f2a4d5e6b30
    spark-app-name: application-name
    spark-app-selector: spark-application-name
    spark-role: executor
    spark-version: 4.0.1
    spark-exec-id: pod-name
spec:
  nodeName: node-1
  restartPolicy: Never
  containers:
    - name: spark-kubernetes-executor
      image: spark:4.0.1
      args: [executor]
      ports: [{name: blockmanager, containerPort: 7079}]
      env:
        - {name: SPARK_DRIVER_URL, value: "spark://CoarseGrainedScheduler@application-name-driver-svc:7078"}
        - {name: SPARK_EXECUTOR_CORES, value: "2"}
        - {name: SPARK_EXECUTOR_MEMORY, value: 8192m}
        - {name: SPARK_APPLICATION_ID, value: spark-application-name}
        - {name: SPARK_CONF_DIR, value: /opt/spark/conf}
        - {name: SPARK_LOCAL_DIRS, value: /var/data/spark}
        - {name: SPARK_EXECUTOR_POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
      resources:
        requests: {cpu: "2", memory: 9011Mi}
        limits: {memory: 9011Mi}
      volumeMounts: [{name: scratch, mountPath: /var/data/spark}]
  volumes: [{name: scratch, emptyDir: {}}]
status:
  phase: Running
  hostIP: 10.0.0.1
  podIP: 10.1.0.1
  startTime: "2026-03-01T00:00:00Z"
  conditions:
    - {type: PodScheduled, status: "True", lastTransitionTime: "2026-03-01T00:00:00Z"}
    - {type: Initialized, status: "True", lastTransitionTime: "2026-03-01T00:00:00Z"}
    - {type: ContainersReady, status: "True", lastTransitionTime: "2026-03-01T00:00:05Z"}
    - {type: Ready, status: "True", lastTransitionTime: "2026-03-01T00:00:05Z"}
  containerStatuses:
    - name: spark-kubernetes-executor
      image: spark:4.0.1
      imageID: spark@sha256:5f1c0e2a9b7d4c3e8a5f1b2d7c9e0a4f3b6d8e1c2a5f7b900b9e7d5c3a1f2e4d
      ready: true
      restartCount: 0
      state: {running: {startedAt: "2026-03-01T00:00:04Z"}}
