# Try: ./podledger size -f examples/nightly-etl.yaml
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: nightly-etl
  namespace: demo-analytics
spec:
  type: Python
  mode: cluster
  sparkVersion: 4.0.1
  image: spark:4.0.1
  mainApplicationFile: local:///opt/jobs/etl.py
  driver:
    cores: 1
    memory: 2g
  executor:
    cores: 4
    memory: 8g
  dynamicAllocation:
    enabled: true
    initialExecutors: 3
    minExecutors: 1
    maxExecutors: 20
