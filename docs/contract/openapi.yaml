openapi: 3.1.0
info:
  title: podledger
  version: 0.3.0
  description: Usage, quota and completions of Kubernetes clusters. docs/api.md explains freshness, times and streams.
security: [{}, {token: []}]
servers:
  - url: http://127.0.0.1:8080
paths:
  /v1/status:
    get:
      summary: "How every cluster's books stand. It answers even when the figures cannot."
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Status"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces:
    get:
      summary: "Every namespace; with `namespace`, that one with all its applications."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/sortBy"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/pods"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/NamespacePage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}:
    get:
      summary: "One namespace's totals and quotas."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/zone"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/NamespaceAnswer"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/applications:
    get:
      summary: "A namespace's applications by name. The items and restOfNamespace add up to total."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/ApplicationPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/applications/{kind}/{name}:
    get:
      summary: "One application, with the rest of its namespace."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - {name: kind, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/at"
        - $ref: "#/components/parameters/zone"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/ApplicationAnswer"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/pods:
    get:
      summary: "A namespace's pods and BCS TaskGroups by name, with the arithmetic behind each charge. With any filter, the live pods or claims behind a figure, the largest first."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/holding"
        - $ref: "#/components/parameters/quota"
        - $ref: "#/components/parameters/team"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/PodPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/applications/{kind}/{name}/pods:
    get:
      summary: "The same for one application."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - {name: kind, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/PodPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/pods/{name}:
    get:
      summary: "One pod."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/PodAnswer"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/history:
    get:
      summary: "A namespace's figures over time, as a series for a chart."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/points"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/History"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/autoscalers:
    get:
      summary: "A namespace's HPAs, and then its VPAs."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/AutoscalerPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/autoscalers/{type}/{name}:
    get:
      summary: "One autoscaler, with its pods and the VPA that controls each. The type is hpa or vpa."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - {name: type, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/AutoscalerAnswer"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/autoscalers/{type}/{name}/metrics/{resource}:
    get:
      summary: "Its pods' use of cpu or memory, and the utilisation as an HPA computes it."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - {name: type, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: resource, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/AutoscalerMetrics"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/recommendations:
    get:
      summary: "What a namespace's containers should request, the largest saving first."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/sortBy"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/RecommendationPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/recommendations:
    get:
      summary: "The same for the whole cluster."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/sortBy"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/RecommendationPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/report:
    get:
      summary: "Resource-hours over a window, and their cost."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/step"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/groupBy"
        - $ref: "#/components/parameters/basis"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/team"
        - $ref: "#/components/parameters/shareIdle"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/top"
        - $ref: "#/components/parameters/sortBy"
        - $ref: "#/components/parameters/peak"
        - $ref: "#/components/parameters/shareNamespaces"
        - $ref: "#/components/parameters/ofApplication"
        - $ref: "#/components/parameters/ofTree"
        - $ref: "#/components/parameters/ofParent"
        - $ref: "#/components/parameters/ofQueue"
        - $ref: "#/components/parameters/ofOutcome"
        - $ref: "#/components/parameters/ofNode"
        - $ref: "#/components/parameters/knownUntil"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Report"}}, text/csv: {}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/blind-intervals:
    get:
      summary: "The times in which each kind was not followed, the latest first."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/BlindPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/manifest-namespaces:
    post:
      summary: "The namespaces that the jobs, workloads and claims of some manifests name. It changes nothing."
      parameters:
        - $ref: "#/components/parameters/cluster"
      requestBody:
        required: true
        content: {application/json: {}, application/yaml: {}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/ManifestNamespaces"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/statement:
    post:
      summary: "The bill of a month that is final. It changes nothing."
      parameters:
        - $ref: "#/components/parameters/month"
        - $ref: "#/components/parameters/shareIdle"
        - $ref: "#/components/parameters/shareNamespaces"
      requestBody:
        description: "Empty for the server's prices and teams; or the prices and teams of an earlier statement."
        content: {application/json: {schema: {type: object}}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Statement"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/budgets:
    get:
      summary: "What each team has spent of its budget."
      parameters:
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Budgets"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/export:
    get:
      summary: "The days of spans and of runs, each with a digest that changes when it does."
      parameters:
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/zone"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/ExportIndex"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/export/{table}/{day}:
    get:
      summary: "One day in UTC, as a Parquet file. docs/sql.md has its columns."
      parameters:
        - {name: table, in: path, required: true, schema: {enum: [spans, runs]}}
        - {name: day, in: path, required: true, schema: {type: string, format: date}}
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The file.
          headers: {Podledger-Digest: {description: "The day's digest, as this instance has it.", schema: {type: string}}}
          content: {application/vnd.apache.parquet: {}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/changes:
    get:
      summary: "What started, grew, shrank or ended, and each change of a quota."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/sortBy"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Changes"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/completions/{id}:
    get:
      summary: "One run."
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/CompletionAnswer"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/advice:
    get:
      summary: "The recommendations for what will run again and has enough evidence, the largest saving first."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/all"
        - $ref: "#/components/parameters/sortBy"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/AdvicePage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/teams:
    get:
      summary: "What each team holds now, by name."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/TeamPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/capacity:
    get:
      summary: "What the nodes offer now, what is placed on them and what is idle, by class."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Capacity"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/queues:
    get:
      summary: "Kueue's ClusterQueues: their quotas, who has them and who waits. With a namespace, those that it can use."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/namespace"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Queues"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/fit:
    post:
      summary: "Whether a manifest's pods would be admitted. It changes and reserves nothing."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/validate"
      requestBody:
        required: true
        description: "Manifests, or a rendered chart, which are judged as they would be installed."
        content: {application/json: {}, application/yaml: {}}
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Fit"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/refused:
    get:
      summary: "Which applications are refused their pods, and who holds what they need."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Explanation"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/reservations:
    get:
      summary: "The reservations that stand."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/ReservationPage"}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      summary: "Reserves room for manifests if they fit. After a 503 nothing stays held."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/ttl"
        - $ref: "#/components/parameters/validate"
      requestBody:
        required: true
        description: "Manifests, or a rendered chart, which are judged as they would be installed."
        content: {application/json: {}, application/yaml: {}}
      responses:
        "201":
          description: Granted.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Fit"}}}
        "409":
          description: It does not fit.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Fit"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/reservations/{kind}/{name}:
    delete:
      summary: "Releases a reservation."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - {name: kind, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
      responses:
        "204":
          description: Released.
        default: {$ref: "#/components/responses/Problem"}
  /v1/admission:
    post:
      summary: "The validating webhook. The path may end in /TOKEN, in place of a bearer token."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/timeout"
      requestBody:
        required: true
        description: An AdmissionReview of admission.k8s.io/v1.
        content: {application/json: {}}
      responses:
        "200":
          description: The AdmissionReview with its response.
        default: {$ref: "#/components/responses/Problem"}
  /v1/applications:
    get:
      summary: "The applications of a team, or with some labels, by namespace and name."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/team"
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/SelectedApplicationPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/completions:
    get:
      summary: "The runs that have ended, the latest first."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/team"
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/search"
        - $ref: "#/components/parameters/topLevel"
        - $ref: "#/components/parameters/sortBy"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/continue"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/CompletionPage"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs:
    get:
      summary: "How the top-level runs that have ended fared, by team, queue, namespace or outcome."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/team"
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/until"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/groupBy"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/RunSummary"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/namespaces/{ns}/applications/{kind}/{name}/completion:
    get:
      summary: "Waits up to 30 s for the completion of the run that is under way, or else gives the latest."
      parameters:
        - {name: ns, in: path, required: true, schema: {type: string}}
        - {name: kind, in: path, required: true, schema: {type: string}}
        - {name: name, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/uid"
        - $ref: "#/components/parameters/askedAt"
        - $ref: "#/components/parameters/timeout"
      responses:
        "200":
          description: The answer.
          content: {application/json: {schema: {$ref: "schemas.yaml#/$defs/Awaited"}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/streams/completions:
    get:
      summary: "Completions as they are announced, resumable by event id."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/namespace"
        - $ref: "#/components/parameters/kind"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/outcome"
        - $ref: "#/components/parameters/team"
        - $ref: "#/components/parameters/labelSelector"
        - $ref: "#/components/parameters/since"
        - $ref: "#/components/parameters/zone"
        - $ref: "#/components/parameters/after"
      responses:
        "200":
          description: Events `ready`, `completion`, `freshness` and `unavailable`.
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/streams/namespaces:
    get:
      summary: "Every namespace as it is now, then each change."
      parameters:
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/namespace"
      responses:
        "200":
          description: Events `namespace`, `ready`, `deleted`, `freshness` and `unavailable`.
          content: {text/event-stream: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}
  /livez:
    get:
      summary: Whether the process is still making progress.
      responses:
        "200": {description: OK, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /readyz:
    get:
      summary: Whether it can answer.
      responses:
        "200": {description: OK, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /metrics:
    get:
      summary: Prometheus metrics.
      responses:
        "200": {description: OK, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: Needed where the server has a token file.}
  responses:
    Problem:
      description: 400 for a wrong call, 401 and 403 for a missing or unfit token, 404 for what is known not to exist, 422 for a time out of range, 503 with Retry-After when it cannot tell.
      content: {application/problem+json: {schema: {$ref: "schemas.yaml#/$defs/ProblemDocument"}}}
  parameters:
    cluster:
      name: cluster
      in: query
      description: "May be left out while there is only one."
      schema: {type: string}
    stale:
      name: stale
      in: query
      description: "With true, a standby may answer where the owner cannot."
      schema: {type: string}
    namespace:
      name: namespace
      in: query
      description: "Only this namespace."
      schema: {type: string}
    search:
      name: search
      in: query
      description: "Only those with this text in their name. Runs with just that name come first."
      schema: {type: string}
    sortBy:
      name: sortBy
      in: query
      description: "For recommendations, cpu (the default) or memory. For namespaces, name (the default), pressure, cpu or memory. For completions, latest (the default), earliest, name or wait. For changes, time (the default), latest, cpu or memory. For a report with top, cpu (the default), memory, gpu, cost or name."
      schema: {type: string}
    top:
      name: top
      in: query
      description: "Only so many rows, at most 10,000. The totals are still of all."
      schema: {type: string}
    at:
      name: at
      in: query
      description: "A past time to answer for."
      schema: {type: string}
    zone:
      name: zone
      in: query
      description: "For times with no offset, and for steps. A name such as Europe/Berlin."
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: "The page's size."
      schema: {type: integer, minimum: 1, maximum: 10000, default: 500}
    continue:
      name: continue
      in: query
      description: "The token from the page before."
      schema: {type: string}
    since:
      name: since
      in: query
      description: "A time; the start of what is asked for."
      schema: {type: string}
    until:
      name: until
      in: query
      description: "A time; the end of the window, which it does not include. Default now."
      schema: {type: string}
    points:
      name: points
      in: query
      description: "How many points the series has."
      schema: {type: integer, minimum: 1, maximum: 2500, default: 120}
    step:
      name: step
      in: query
      description: "hour, day, week or month."
      schema: {type: string}
    groupBy:
      name: groupBy
      in: query
      description: "One or more of cluster, namespace, application, tree, parent, pod, team, node, queue, outcome and label:KEY, separated by commas. For runs, one of team (the default), queue, namespace and outcome."
      schema: {type: string}
    basis:
      name: basis
      in: query
      description: "held, placed, committed or used."
      schema: {type: string}
    format:
      name: format
      in: query
      description: "json, csv, or focus for FOCUS 1.2 as CSV. Default json."
      schema: {type: string}
    kind:
      name: kind
      in: query
      description: "Only this `Kind` or `Kind.group`."
      schema: {type: string}
    name:
      name: name
      in: query
      description: "Only applications of this name."
      schema: {type: string}
    holding:
      name: holding
      in: query
      description: "A resource, as a quota names it. The default is pods."
      schema: {type: string}
    quota:
      name: quota
      in: query
      description: "Only what is in this quota's scopes."
      schema: {type: string}
    ttl:
      name: ttl
      in: query
      description: "From 10s to 1h. The default is 2m."
      schema: {type: string}
    validate:
      name: validate
      in: query
      description: "With false, a field that seems misspelt or misplaced is passed over."
      schema: {type: boolean}
    team:
      name: team
      in: query
      description: "Only this team's."
      schema: {type: string}
    all:
      name: all
      in: query
      description: "Also one-off runs, and what has too little evidence."
      schema: {type: boolean}
    shareIdle:
      name: shareIdle
      in: query
      description: "Give the cost of what was idle to those who used that resource on that class of node."
      schema: {type: boolean}
    timeout:
      name: timeout
      in: query
      description: "How long to wait for a completion, from 0s to the default of 30s. The webhook takes it from the API server, and does not use it."
      schema: {type: string}
    uid:
      name: uid
      in: query
      description: "Only the object with this UID."
      schema: {type: string}
    askedAt:
      name: askedAt
      in: query
      description: "As the last answer gave it."
      schema: {type: string}
    pods:
      name: pods
      in: query
      description: "With namespace and at, also the pods and claims of that instant."
      schema: {type: boolean}
    ofApplication:
      name: ofApplication
      in: query
      description: "Only what this application held, written as Kind.group/name."
      schema: {type: string}
    ofTree:
      name: ofTree
      in: query
      description: "Only what this top-level application and its descendants held."
      schema: {type: string}
    ofParent:
      name: ofParent
      in: query
      description: "Only what the children of this application held, or (none)."
      schema: {type: string}
    ofQueue:
      name: ofQueue
      in: query
      description: "Only what was held in this queue, or (none)."
      schema: {type: string}
    ofOutcome:
      name: ofOutcome
      in: query
      description: "Only what runs with this outcome held, or (none)."
      schema: {type: string}
    ofNode:
      name: ofNode
      in: query
      description: "Only what pods on this class of node held."
      schema: {type: string}
    knownUntil:
      name: knownUntil
      in: query
      description: "A time. Answer as if nothing later were known yet, to get an earlier answer again."
      schema: {type: string}
    topLevel:
      name: topLevel
      in: query
      description: "Leave out the runs that are a part of another."
      schema: {type: boolean}
    month:
      name: month
      in: query
      description: "Such as 2026-11 or last-month, in the zone of the prices."
      schema: {type: string}
    shareNamespaces:
      name: shareNamespaces
      in: query
      description: "Spread the cost of these namespaces, separated by commas, over the rest."
      schema: {type: string}
    peak:
      name: peak
      in: query
      description: "Give each row the most that it had at one instant."
      schema: {type: boolean}
    labelSelector:
      name: labelSelector
      in: query
      description: "As Kubernetes takes it, on the labels that ingest keeps."
      schema: {type: string}
    outcome:
      name: outcome
      in: query
      description: "Only this outcome."
      schema: {type: string}
    after:
      name: after
      in: query
      description: "An event id to go on from. The Last-Event-ID header comes first."
      schema: {type: string}
