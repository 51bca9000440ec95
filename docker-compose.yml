# The demo on a real broker, with two instances: http://127.0.0.1:8080 and :8090.
# deploy/compose.cluster.yml adds a real cluster.
x-podledger: &podledger
  build: .
  restart: on-failure
  depends_on:
    kafka: {condition: service_healthy}
  environment:
    PODLEDGER_BOOTSTRAP_SERVER: kafka:19092

services:
  kafka:
    image: apache/kafka:4.1.0
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 10s
      timeout: 20s
      retries: 12

  ingest:
    <<: *podledger
    command: [ingest, --demo]

  serve-1:
    <<: *podledger
    command: [serve, --listen, "0.0.0.0:8080", --advertise, "serve-1:8080", --no-auth]
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["serve-1:/data"]

  serve-2:
    <<: *podledger
    command: [serve, --listen, "0.0.0.0:8080", --advertise, "serve-2:8080", --no-auth]
    ports: ["127.0.0.1:8090:8080"]
    volumes: ["serve-2:/data"]

volumes:
  kafka:
  serve-1:
  serve-2:
