asyncapi: 3.0.0
info:
  title: podledger
  version: 0.3.0
  description: The topics, under their default prefix. docs/topics.md says how to consume them.
defaultContentType: application/json
channels:
  namespaces:
    address: podledger.namespaces
    description: The current totals and quotas of each namespace. A null value is a tombstone.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      Namespace:
        payload: {$ref: "schemas.yaml#/$defs/Namespace"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/<namespace>"}}}
  applications:
    address: podledger.applications
    description: The current figures of each application, on its namespace's partition. A null value is a tombstone.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      Application:
        payload: {$ref: "schemas.yaml#/$defs/Application"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/<namespace>/<Kind.group>/<name>"}}}
  completions:
    address: podledger.completions
    description: One record for each run that has ended, on its namespace's partition.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 34560000000}}}
    messages:
      Completion:
        payload: {$ref: "schemas.yaml#/$defs/Completion"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/<namespace>/<Kind.group>/<name>"}}}
  spans:
    address: podledger.spans
    description: What each thing held, for whom and for how long. The last record of a key wins, and a null value takes it back.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact, delete], retention.ms: 34560000000}}}
    messages:
      Span:
        payload: {$ref: "schemas.yaml#/$defs/Span"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/<namespace>/<type>/<thing>/<start in milliseconds>"}}}
      ControlRecord:
        payload: {$ref: "schemas.yaml#/$defs/ControlRecord"}
        bindings: {kafka: {key: {type: string, description: "<cluster>//<subject>"}}}
  heartbeats:
    address: podledger.heartbeats
    description: How far and how fresh each partition of each cluster is.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 3600000}}}
    messages:
      Heartbeat:
        payload: {$ref: "schemas.yaml#/$defs/Heartbeat"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/"}}}
  rejected:
    address: podledger.rejected
    description: What could not be read, and why.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 2419200000}}}
    messages:
      Rejection:
        payload: {$ref: "schemas.yaml#/$defs/Rejection"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/<namespace>; either may be empty"}}}
  events:
    address: podledger.events
    description: The log that all else is computed from.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 34560000000}}}
    messages:
      Event:
        payload: {$ref: "schemas.yaml#/$defs/Event"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/<namespace>, or <cluster>/ for markers"}}}
  samples:
    address: podledger.samples
    description: What pods were using.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [delete], retention.ms: 172800000}}}
    messages:
      Sampling:
        payload: {$ref: "schemas.yaml#/$defs/Sampling"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/<namespace>, or <cluster>/ for the end of a poll"}}}
  recommendations:
    address: podledger.recommendations
    description: What each workload's containers should request, on its namespace's partition. A null value is a tombstone.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      Recommendation:
        payload: {$ref: "schemas.yaml#/$defs/Recommendation"}
        bindings: {kafka: {key: {type: string, description: "<cluster>/<namespace>/<Kind.group>/<name>"}}}
  ingesters:
    address: podledger.ingesters
    description: Which ingester publishes each cluster, and the installation's settings. Only podledger needs it.
    bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}
    messages:
      Lease:
        payload: {$ref: "schemas.yaml#/$defs/Lease"}
        bindings: {kafka: {key: {type: string, description: "<cluster>"}}}
      InstallationSettings:
        payload: {$ref: "schemas.yaml#/$defs/InstallationSettings"}
        bindings: {kafka: {key: {type: string, description: "/settings"}}}
operations:
  publishNamespaces: {action: send, channel: {$ref: "#/channels/namespaces"}}
  publishApplications: {action: send, channel: {$ref: "#/channels/applications"}}
  publishCompletions: {action: send, channel: {$ref: "#/channels/completions"}}
  publishSpans: {action: send, channel: {$ref: "#/channels/spans"}}
  publishHeartbeats: {action: send, channel: {$ref: "#/channels/heartbeats"}}
  publishRejected: {action: send, channel: {$ref: "#/channels/rejected"}}
  publishEvents: {action: send, channel: {$ref: "#/channels/events"}}
  publishSamples: {action: send, channel: {$ref: "#/channels/samples"}}
  publishRecommendations: {action: send, channel: {$ref: "#/channels/recommendations"}}
  publishIngesters: {action: send, channel: {$ref: "#/channels/ingesters"}}
