# A real cluster in place of the demo:
#   kubectl config view --minify --flatten > /tmp/kubeconfig
#   KUBECONFIG=/tmp/kubeconfig docker compose -f docker-compose.yml -f deploy/compose.cluster.yml up
# The file must be readable by user 10001, need no credential plugin, and name a server that a container can reach.
services:
  ingest:
    command: [ingest, --kubeconfig, /etc/podledger/kubeconfig]
    volumes: ["${KUBECONFIG:?name the kubeconfig to mount}:/etc/podledger/kubeconfig:ro"]
