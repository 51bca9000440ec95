apiVersion: v2
name: podledger
description: Keeps the books of Kubernetes clusters on Kafka.
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.25.0-0"
