# The values on the topics and the answers of the API. Later releases may add fields, so none of these is closed.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  Time: {type: string, format: date-time}
  Count: {type: integer, minimum: 0, maximum: 9007199254740991}
  Signed: {type: integer, minimum: -9007199254740991, maximum: 9007199254740991}
  Strings: {type: array, items: {type: string}}
  Amount:
    description: Integers keyed as ResourceQuota keys them, in bytes or units; cpu is millicpu. Zeros are left out.
    type: object
    additionalProperties: {$ref: "#/$defs/Count", minimum: 1}
  Seconds:
    description: An amount multiplied by seconds. Exact, and so written as text.
    type: object
    additionalProperties: {type: string, pattern: "^[0-9]+(\\.[0-9]{1,3})?$"}
  Mean:
    description: Keyed as an Amount is. It is rounded up, to whole millicores and bytes, and to six decimals of anything else.
    type: object
    additionalProperties: {type: number, exclusiveMinimum: 0}
  SignedAmount: {type: object, additionalProperties: {$ref: "#/$defs/Signed"}}
  Versioned: {type: object, required: [schema], properties: {schema: {const: 1}}}
  Position:
    description: The record of the events topic that this reflects.
    type: object
    required: [partition, offset]
    properties: {partition: {$ref: "#/$defs/Count"}, offset: {$ref: "#/$defs/Count"}}
  InNamespace:
    type: object
    required: [cluster, namespace]
    properties: {cluster: {type: string}, namespace: {type: string}}
  AppRef:
    type: object
    required: [group, kind, name]
    properties: {group: {type: string}, kind: {type: string}, name: {type: string}}
  Problem:
    type: object
    required: [field, reason]
    properties: {field: {type: string}, reason: {type: string}}
  Requirement:
    type: object
    required: [key, operator]
    properties: {key: {type: string}, operator: {type: string}, values: {$ref: "#/$defs/Strings"}}
  Tagged:
    description: Absent while the ingester is 0.1.0's.
    type: object
    properties:
      team: {type: string, description: "From its own object, its pods and children, its ancestors or its namespace, in that order."}
      labels: {type: object, additionalProperties: {type: string}, description: "Those of --keep-labels, found in the same way but for the namespace."}
      queue: {type: string, description: "Kueue's, or else its own scheduler's."}
  Figures:
    type: object
    required: [held, placed, declared, committed, recurring]
    properties:
      held: {$ref: "#/$defs/Amount"}
      placed: {$ref: "#/$defs/Amount"}
      declared: {$ref: "#/$defs/Amount"}
      committed: {$ref: "#/$defs/Amount"}
      recurring: {$ref: "#/$defs/Amount"}
      capped: {const: true, description: A figure stopped at 2^53 - 1.}
  Quota:
    type: object
    required: [name, tightest, hard, used, held, drift, pending, free]
    properties:
      name: {type: string}
      scopes: {type: array, items: {$ref: "#/$defs/Requirement"}}
      tightest: {$ref: "#/$defs/Strings", description: "Its keys, the one with the smallest share free first."}
      hard: {$ref: "#/$defs/SignedAmount", description: Zero is kept.}
      used: {$ref: "#/$defs/Amount", description: The quota's status.used.}
      held: {$ref: "#/$defs/Amount", description: Our own sum over the objects in its scopes.}
      counted: {$ref: "#/$defs/Strings", description: "The keys beside those of pods for which held and drift are known."}
      drift: {$ref: "#/$defs/SignedAmount", description: used - held.}
      pending: {$ref: "#/$defs/Amount", description: What accepted applications have yet to create.}
      free: {$ref: "#/$defs/SignedAmount", description: "hard - max(used, held) - pending. Zero is kept."}
  Refusal:
    description: "An application whose next pod would be refused, or that can never have all its pods."
    type: object
    required: [application, wants, reason, shortfall]
    properties:
      application: {$ref: "#/$defs/AppRef"}
      wants: {$ref: "#/$defs/Amount", description: "What the pods that it lacks would ask for."}
      reason: {type: string}
      quota: {type: string, description: "With the resource, what stops it. Absent if it is no want of room."}
      resource: {type: string}
      shortfall: {$ref: "#/$defs/Amount", description: "For all those pods."}
      neverFits: {const: true, description: It is larger than the quota itself.}
  Namespace:
    allOf: [{$ref: "#/$defs/Versioned"}, {$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/Figures"}]
    required: [quotas, changedAt, position]
    properties:
      quotas: {type: array, items: {$ref: "#/$defs/Quota"}, description: The tightest first.}
      waiting: {$ref: "#/$defs/Amount", description: "What its suspended applications will ask for. Absent, and so unknown, while the ingester is 0.1.0's."}
      refused:
        description: Absent while none is. It follows a change within a heartbeat or two.
        type: object
        required: [applications, largest]
        properties:
          applications: {$ref: "#/$defs/Count"}
          largest: {type: array, maxItems: 20, items: {$ref: "#/$defs/Refusal"}}
      unreadable: {$ref: "#/$defs/Count", description: Flagged objects that may be missing from the figures.}
      changedAt: {$ref: "#/$defs/Time"}
      position: {$ref: "#/$defs/Position"}
  Application:
    allOf:
      - $ref: "#/$defs/Versioned"
      - $ref: "#/$defs/InNamespace"
      - $ref: "#/$defs/AppRef"
      - $ref: "#/$defs/Figures"
      - $ref: "#/$defs/Tagged"
    required: [changedAt, position]
    properties:
      uid: {type: string, description: Of the defining object. Absent while only its pods are known.}
      generation: {type: integer}
      state: {type: string, description: In the words of the object's own kind.}
      parent: {$ref: "#/$defs/AppRef"}
      topLevel: {$ref: "#/$defs/AppRef", description: The application at the top of its tree. Absent if that is this one.}
      reserved: {$ref: "#/$defs/Amount", description: "What it has been promised. It is part of committed."}
      tree: {$ref: "#/$defs/Figures", description: "For a parent, its own figures and those of all its descendants."}
      waiting: {$ref: "#/$defs/Amount", description: What it and its descendants will ask for when they are no longer suspended.}
      replicas: {$ref: "#/$defs/Count"}
      selector: {type: array, items: {$ref: "#/$defs/Requirement"}}
      problem: {$ref: "#/$defs/Problem", description: "Why it could not be read or sized. The field is size where that cannot be known in advance."}
      changedAt: {$ref: "#/$defs/Time"}
      position: {$ref: "#/$defs/Position"}
  Completion:
    allOf: [{$ref: "#/$defs/Versioned"}, {$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/AppRef"}, {$ref: "#/$defs/Tagged"}]
    required: [id, uid, outcome, finishedAt, observedAt, backfill, stillHeld, position]
    properties:
      id: {type: string, description: Unique in its cluster.}
      uid: {type: string}
      parent: {$ref: "#/$defs/AppRef"}
      topLevel: {$ref: "#/$defs/AppRef", description: "The application at the top of its tree, which may be itself. A parent's figures include its descendants'."}
      failure:
        description: Why it failed, where that is known.
        type: object
        required: [reason]
        properties:
          reason: {type: string, description: "One word, such as OOMKilled, Evicted, DeadlineExceeded or Error."}
          exitCode: {type: integer}
          pod: {type: string, description: Absent where the defining object gives the reason.}
          container: {type: string}
          at: {$ref: "#/$defs/Time"}
      outcome: {enum: [succeeded, failed, deleted, superseded, unknown]}
      startedAt: {$ref: "#/$defs/Time"}
      finishedAt: {$ref: "#/$defs/Time", description: "As the object states it, or else observedAt."}
      observedAt: {$ref: "#/$defs/Time"}
      backfill: {type: boolean, description: The run had ended when it was first seen.}
      attempt: {type: integer, description: "Counted from 1. An earlier release may have announced 0 if nothing was ever submitted."}
      sparkApplicationId: {type: string}
      yunikornApplicationId: {type: string}
      errorMessage: {type: string}
      stillHeld: {$ref: "#/$defs/Amount"}
      meteredSince: {$ref: "#/$defs/Time", description: "Absent in a backfill, as are resourceSeconds and peak, unless the run ended in a gap and its pods were still there. "}
      meteredUntil: {$ref: "#/$defs/Time", description: "Where that is not observedAt, because the run ended in a gap."}
      blindShare: {$ref: "#/$defs/Share", description: "Of the run's time; 1 if it has no figures, or succeeded with no pod in sight. Absent in what 0.1.0 announced."}
      resourceSeconds: {$ref: "#/$defs/Seconds", description: What its pods held from meteredSince on.}
      peak: {$ref: "#/$defs/Amount", description: "The most that they held at once, key by key."}
      capped: {const: true}
      createdAt: {$ref: "#/$defs/Time"}
      waitSeconds: {$ref: "#/$defs/Count", description: "From createdAt until its first pod was placed. Absent if that was not seen, or none was."}
      disruptions: {$ref: "#/$defs/Amount", description: "A count for each reason of DisruptionTarget, and for suspensions. Empty if there was none, and absent if that is not known."}
      sparkName: {type: string, description: The name that spark-submit was given.}
      position: {$ref: "#/$defs/Position"}
      totalResourceSeconds: {$ref: "#/$defs/Seconds", description: "From the API only: all that its pods held, also after its end."}
      cost: {$ref: "#/$defs/Money", description: "From the API only, where it has prices and the run's history."}
      currency: {type: string}
      unpriced: {$ref: "#/$defs/Unpriced"}
  Span:
    description: One thing held the same amount for the same payer. docs/sql.md says what each type is.
    allOf: [{$ref: "#/$defs/Versioned"}, {$ref: "#/$defs/InNamespace"}]
    required: [type, createdAt, amount, since]
    properties:
      type: {type: string, description: "pod, claim, sum, unstarted, declared, asked, recurring, node, quota or used."}
      name: {type: string, description: Absent where the thing is the application itself.}
      uid: {type: string}
      createdAt: {$ref: "#/$defs/Time", description: "Of the thing, by Kubernetes; or else when it was first seen."}
      application: {$ref: "#/$defs/AppRef"}
      run: {type: string, description: The UID of the application's object.}
      parents:
        description: "Those in whose trees the application is, from the bottom up."
        type: array
        items: {type: object, properties: {application: {$ref: "#/$defs/AppRef"}, run: {type: string}}}
      parent: {$ref: "#/$defs/AppRef", description: "The first of those, or else its schedule."}
      team: {type: string}
      teamFrom: {type: string, description: "pod, namespace, or the KIND/NAME that named its team."}
      labels: {type: object, additionalProperties: {type: string}}
      queue: {type: string}
      nodeClass: {type: string}
      amount: {type: object, additionalProperties: {type: integer}, description: "Keyed as an Amount is, and never capped."}
      since: {$ref: "#/$defs/Time"}
      placedAt: {$ref: "#/$defs/Time"}
      until: {$ref: "#/$defs/Time", description: Absent while it lasts.}
      sinceBy: {$ref: "#/$defs/Evidence"}
      placedAtBy: {$ref: "#/$defs/Evidence"}
      untilBy: {$ref: "#/$defs/Evidence"}
      sinceOffset: {$ref: "#/$defs/Count", description: This and the next two are of the events that told of those times.}
      placedAtOffset: {$ref: "#/$defs/Count"}
      untilOffset: {$ref: "#/$defs/Count"}
      quota: {type: object, additionalProperties: true, description: How a quota stood. Only podledger reads it.}
  Evidence: {enum: [kubernetes, guessed], description: Where a time is from. Absent if its change was seen as it happened.}
  ControlRecord:
    description: Says how far a partition's spans can be trusted. docs/topics.md has each type.
    allOf: [{$ref: "#/$defs/Versioned"}]
    required: [type, cluster]
    properties:
      type: {type: string}
      cluster: {type: string}
      asOf: {$ref: "#/$defs/Time"}
      finalUntil: {$ref: "#/$defs/Time"}
      horizon: {$ref: "#/$defs/Time", description: The history before this is no longer kept.}
      position: {$ref: "#/$defs/Position"}
      since: {$ref: "#/$defs/Time"}
      until: {$ref: "#/$defs/Time"}
      kind: {type: string}
      namespace: {type: string}
      at: {$ref: "#/$defs/Time"}
      correction: {$ref: "#/$defs/Correction"}
      completion: {$ref: "#/$defs/Completion"}
      source: {$ref: "#/$defs/Source"}
      opened: {$ref: "#/$defs/Time", description: When the first sync closed.}
      watches: {type: object, additionalProperties: true, description: "Whether the cluster is retired, and the kinds that are stale."}
      scopes: {type: array, items: {type: object, properties: {since: {$ref: "#/$defs/Time"}, namespaces: {$ref: "#/$defs/Strings"}}}}
      followedSince: {type: object, additionalProperties: {$ref: "#/$defs/Time"}, description: For nodes and claims.}
      labelChanges: {type: array, items: {type: object, properties: {at: {$ref: "#/$defs/Time"}, from: {type: string}, to: {type: string}}}}
      upgraded: {type: object, additionalProperties: {$ref: "#/$defs/Time"}, description: What an earlier release did not keep.}
  Money: {type: string, pattern: '^-?\d+(\.\d{1,9})?$', description: "A decimal, as text."}
  Unpriced: {type: object, additionalProperties: {type: number}, description: "The hours of each resource that has no rate, and so is not in the cost."}
  Share: {type: number, minimum: 0, maximum: 1, description: "Rounded up to six decimals, so only none is 0."}
  Correction:
    description: The books have changed what they say of a past time, or have found it in doubt.
    allOf: [{$ref: "#/$defs/Interval"}]
    required: [cause, at]
    properties:
      cause: {type: string, description: "gap, recount or clock."}
      at: {$ref: "#/$defs/Time", description: When they did.}
      namespace: {type: string, description: Absent where it may be any on a partition.}
      what: {type: string, description: "For a recount, the sums that were wrong."}
  Origin: {enum: [kubernetes, files, simulated]}
  Source:
    type: object
    required: [ingester, origin, partitions]
    properties:
      ingester: {type: string}
      origin: {$ref: "#/$defs/Origin"}
      clusterUid: {type: string}
      partitions: {$ref: "#/$defs/Count"}
      namespaces: {$ref: "#/$defs/Strings", description: Those watched. Absent for all.}
      teamLabel: {type: string, description: "The keys, in order and joined by commas."}
      nodeLabels: {$ref: "#/$defs/Strings", description: Absent for the usual ones.}
      keepLabels: {$ref: "#/$defs/Strings", description: Absent if the ingester is 0.1.0's.}
      kinds: {type: array, items: {type: object, additionalProperties: true}, description: The entries of --kinds.}
      tellsDisruptions: {const: true, description: Absent if the ingester is older than 0.3.0.}

  KindStatus:
    type: object
    required: [state]
    properties:
      state: {enum: [live, stale, absent, unwatched]}
      reason: {enum: [syncing, forbidden, unreachable, silent]}
      since: {$ref: "#/$defs/Time", description: When it was last known to be current. Absent if it never was.}
      namespaces: {$ref: "#/$defs/Strings", description: "Those that are stale, where not all are."}
  Kinds: {type: object, additionalProperties: {$ref: "#/$defs/KindStatus"}}
  Heartbeat:
    allOf: [{$ref: "#/$defs/Versioned"}]
    required: [cluster, asOf, synced, epoch, source, kinds, position]
    properties:
      cluster: {type: string}
      asOf: {$ref: "#/$defs/Time"}
      synced: {type: boolean, description: Every total of this partition has been published.}
      epoch: {$ref: "#/$defs/Count"}
      source: {$ref: "#/$defs/Source"}
      kinds: {$ref: "#/$defs/Kinds"}
      clockSkewSeconds: {type: integer}
      unreadSince: {$ref: "#/$defs/Time", description: "The figures lack events that could not be read, and are stale."}
      lastCorrection: {$ref: "#/$defs/Correction"}
      position: {$ref: "#/$defs/Position"}
  Rejection:
    allOf: [{$ref: "#/$defs/Versioned"}, {$ref: "#/$defs/Problem"}]
    required: [position]
    properties:
      cluster: {type: string}
      namespace: {type: string}
      group: {type: string}
      kind: {type: string}
      name: {type: string}
      uid: {type: string}
      position: {$ref: "#/$defs/Position"}
  Lease:
    allOf: [{$ref: "#/$defs/Versioned"}]
    required: [cluster, epoch, source, released]
    properties:
      cluster: {type: string}
      epoch: {$ref: "#/$defs/Count"}
      source: {$ref: "#/$defs/Source"}
      released: {type: boolean}
      lastHeardAt: {$ref: "#/$defs/Time", description: "When the cluster was last published, where that is not the record's time."}
  InstallationSettings:
    allOf: [{$ref: "#/$defs/Versioned"}]
    required: [historyDays]
    properties:
      historyDays: {$ref: "#/$defs/Count"}
  Event:
    allOf: [{$ref: "#/$defs/Versioned"}]
    required: [type, cluster, observedAt]
    properties:
      type: {enum: [claim, seen, deleted, used, syncStart, syncEnd, heartbeat, tick, reserve, release], description: "A tick is a heartbeat that says what the last one did."}
      cluster: {type: string}
      observedAt: {$ref: "#/$defs/Time"}
      epoch: {$ref: "#/$defs/Count", description: "All but claim, reserve and release."}
      ingester: {type: string, description: claim}
      action: {enum: [add, update, list], description: seen}
      object:
        description: seen. With no facts it is a stub; the object exists and could not be read.
        type: object
        required: [kind, meta]
        properties:
          kind: {type: string}
          meta: {type: object, required: [namespace, name, uid], additionalProperties: true}
          facts: {type: object, required: [type], additionalProperties: true}
          problem: {$ref: "#/$defs/Problem"}
      kind: {type: string, description: "deleted, syncStart, syncEnd"}
      namespace: {type: string, description: "deleted, used, reserve, release"}
      pods:
        description: used. The mean of each pod's samples.
        type: array
        items:
          allOf: [{$ref: "#/$defs/Interval"}]
          required: [uid, application, nanocores, bytes]
          properties:
            uid: {type: string}
            application: {$ref: "#/$defs/AppRef"}
            nanocores: {type: integer}
            bytes: {type: integer}
      id: {type: string, description: "reserve, release"}
      by: {type: string, description: "reserve, release. Who asked."}
      ttlSeconds: {type: integer, description: reserve}
      manifests: {type: array, items: {type: object, additionalProperties: true}, description: "reserve. Each is as a seen event's object."}
      applications: {type: array, items: {$ref: "#/$defs/AppRef"}, description: release}
      spent:
        description: reserve. The enforced budgets that were used up when it was asked.
        type: array
        items: {type: object, properties: {reason: {type: string}, teams: {$ref: "#/$defs/Strings"}, namespaces: {$ref: "#/$defs/Strings"}}}
      only: {type: string, description: release. Only what the request with this id was granted.}
      name: {type: string, description: deleted}
      uid: {type: string, description: deleted}
      source: {$ref: "#/$defs/Source", description: "syncStart, syncEnd, heartbeat"}
      sync: {type: integer, description: Pairs a syncStart with its syncEnd.}
      namespaces: {$ref: "#/$defs/Strings", description: syncStart. Those covered; absent for all.}
      count: {$ref: "#/$defs/Count", description: syncEnd. The list's objects on this partition.}
      kinds: {$ref: "#/$defs/Kinds", description: heartbeat}
      clockSkewSeconds: {type: integer, description: heartbeat}
  Polling:
    type: object
    properties:
      polledAt: {$ref: "#/$defs/Time"}
      mode: {enum: [all, autoscaled, "off"]}
      state: {enum: [live, "off", absent, forbidden, unreachable, silent, retired]}
  Sampling:
    description: A batch has pods of one workload. A poll ends each poll, on every partition.
    allOf: [{$ref: "#/$defs/Versioned"}, {$ref: "#/$defs/Polling"}]
    required: [type, cluster, polledAt]
    properties:
      type: {enum: [batch, poll, seed]}
      container: {type: string, description: seed}
      checkpoint: {type: object, additionalProperties: true, description: "seed. The v3 status of a checkpoint of VPA's own recommender."}
      cluster: {type: string}
      sampledPods: {$ref: "#/$defs/Count", description: poll}
      namespace: {type: string}
      workload: {$ref: "#/$defs/AppRef"}
      workloadPods: {$ref: "#/$defs/Count", description: In all of this poll's batches.}
      namespacePods: {$ref: "#/$defs/Count", description: In all of this poll's batches.}
      pods:
        type: array
        items:
          type: object
          required: [name, uid, application, timestamp, windowMillis, containers]
          properties:
            name: {type: string}
            uid: {type: string}
            application: {$ref: "#/$defs/AppRef"}
            sparkRun: {type: string}
            timestamp: {$ref: "#/$defs/Time"}
            windowMillis: {$ref: "#/$defs/Count"}
            containers:
              type: array
              items:
                type: object
                properties:
                  name: {type: string}
                  advisedAs: {type: string, description: Absent if it is not recommended on.}
                  nanocores: {$ref: "#/$defs/Count"}
                  bytes: {$ref: "#/$defs/Count"}
                  requestMillicpu: {$ref: "#/$defs/Count"}
                  requestBytes: {$ref: "#/$defs/Count"}
  Estimate:
    type: object
    required: [target, lowerBound, upperBound, uncappedTarget]
    properties:
      target: {$ref: "#/$defs/Amount"}
      lowerBound: {$ref: "#/$defs/Amount"}
      upperBound: {$ref: "#/$defs/Amount"}
      uncappedTarget: {$ref: "#/$defs/Amount"}
  Estimates: {description: By container., type: object, additionalProperties: {$ref: "#/$defs/Estimate"}}
  Recommendation:
    allOf: [{$ref: "#/$defs/Versioned"}, {$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/AppRef"}]
    required: [containers, saving]
    properties:
      vpaName: {type: string, description: The VPA whose policy has been applied.}
      saving: {$ref: "#/$defs/SignedAmount", description: Negative where it needs more.}
      hourlySaving: {$ref: "#/$defs/Money", description: "From the API only, where it has prices: for each hour that it runs."}
      containers:
        type: array
        items:
          allOf: [{$ref: "#/$defs/Estimate"}]
          required: [name, pods, requests, saving, history]
          properties:
            name: {type: string, description: "For Spark, driver or executor."}
            pods: {$ref: "#/$defs/Count", description: How many had it when it was last sampled.}
            requests: {$ref: "#/$defs/Amount", description: "What each of those requested, on average."}
            saving: {$ref: "#/$defs/SignedAmount", description: Over all those pods.}
            hourlySaving: {$ref: "#/$defs/Money"}
            history:
              allOf: [{$ref: "#/$defs/Interval"}]
              properties:
                samples: {$ref: "#/$defs/Count"}
                days: {type: number, description: VPA's confidence.}
                oomKills: {$ref: "#/$defs/Count"}
      spark:
        type: object
        properties:
          runs: {$ref: "#/$defs/Count"}
          edits:
            type: array
            items: {type: object, properties: {role: {type: string}, field: {type: string}, value: {type: string}}}
          caveat: {type: string}
      writeback:
        description: On the topic only. One for each of its VPAs that names podledger.
        type: array
        items:
          type: object
          properties:
            name: {type: string}
            uid: {type: string}
            generation: {type: integer}
            unsupported: {type: string}
            noPods: {type: boolean}
            containers: {$ref: "#/$defs/Estimates"}
            checkpoints: {type: object, additionalProperties: true, description: "By container, a checkpoint's v3 status."}

  Measured:
    description: Sampled use. Absent means unknown.
    type: object
    properties:
      measured: {type: object, additionalProperties: {$ref: "#/$defs/Count"}, description: "Keyed as an amount is, with zeros kept. pods is how many were sampled."}
      measuredAt: {$ref: "#/$defs/Time", description: Of the oldest sample in it.}
      measuredAgeSeconds: {$ref: "#/$defs/Count"}
  Freshness:
    type: object
    required: [asOf, ageSeconds, stale, origin]
    properties:
      asOf: {$ref: "#/$defs/Time"}
      ageSeconds: {$ref: "#/$defs/Count"}
      stale: {type: boolean}
      staleKinds: {$ref: "#/$defs/Kinds"}
      standbyLag: {$ref: "#/$defs/Count", description: "A standby answered, and was so many changes behind when it last heard."}
      origin: {$ref: "#/$defs/Origin"}
  Fresh: {type: object, required: [freshness], properties: {freshness: {$ref: "#/$defs/Freshness"}}}
  Page:
    allOf: [{$ref: "#/$defs/Fresh"}]
    required: [items]
    properties: {continue: {type: string, description: Present if there is more.}, matching: {$ref: "#/$defs/Count", description: "On all pages, where it is known."}}
  Past:
    description: With ?at=, this takes the place of the present record.
    allOf: [{$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/Figures"}]
    required: [at]
    properties:
      at: {$ref: "#/$defs/Time"}
      blind: {type: boolean, description: The instant is in a blind interval.}
      quotas: {type: array, items: {$ref: "#/$defs/Quota"}, description: "Of a namespace. Absent for the time that 0.1.0 recorded."}
  NamespaceThenOrNow:
    allOf: [{$ref: "#/$defs/Measured"}]
    oneOf: [{$ref: "#/$defs/Namespace"}, {$ref: "#/$defs/Past"}]
  ApplicationThenOrNow:
    allOf: [{$ref: "#/$defs/Measured"}]
    oneOf:
      - $ref: "#/$defs/Application"
      - allOf: [{$ref: "#/$defs/Past"}, {$ref: "#/$defs/AppRef"}]
        properties: {parent: {$ref: "#/$defs/AppRef"}, topLevel: {$ref: "#/$defs/AppRef"}, tree: {$ref: "#/$defs/Figures"}}
  NamespaceAnswer: {allOf: [{$ref: "#/$defs/NamespaceThenOrNow"}, {$ref: "#/$defs/Fresh"}]}
  NamespacePage:
    allOf: [{$ref: "#/$defs/Page"}]
    properties:
      blind: {type: boolean, description: "With ?at=: the instant is in a blind interval, so namespaces may be missing."}
      items:
        type: array
        items:
          allOf: [{$ref: "#/$defs/NamespaceThenOrNow"}]
          properties: {applications: {type: array, items: {$ref: "#/$defs/ApplicationThenOrNow"}}}
  ApplicationAnswer:
    allOf: [{$ref: "#/$defs/ApplicationThenOrNow"}, {$ref: "#/$defs/Fresh"}]
    required: [restOfNamespace]
    properties: {restOfNamespace: {$ref: "#/$defs/Figures"}}
  ApplicationPage:
    allOf: [{$ref: "#/$defs/Page"}]
    required: [restOfNamespace, total]
    properties:
      items: {type: array, items: {$ref: "#/$defs/ApplicationThenOrNow"}}
      blind: {type: boolean, description: "With ?at=."}
      restOfNamespace: {$ref: "#/$defs/Figures"}
      total: {$ref: "#/$defs/Figures"}
  SelectedApplicationPage:
    allOf: [{$ref: "#/$defs/Page"}]
    properties: {items: {type: array, items: {allOf: [{$ref: "#/$defs/Application"}, {$ref: "#/$defs/Measured"}]}}}
  Pod:
    allOf: [{$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/Measured"}]
    required: [name, uid, held, placed]
    properties:
      vpa: {$ref: "#/$defs/VpaMatch"}
      name: {type: string}
      uid: {type: string}
      application: {$ref: "#/$defs/AppRef"}
      phase: {type: string}
      nodeName: {type: string}
      held: {$ref: "#/$defs/Amount"}
      placed: {$ref: "#/$defs/Amount"}
      capped: {const: true}
      kind: {type: string, description: Only for a claim.}
      team: {type: string}
      createdAt: {$ref: "#/$defs/Time"}
      idle: {type: string, description: "Why it holds and does no work, such as Unschedulable, Terminating or CrashLoopBackOff."}
      notCharged: {type: string, description: Why it holds nothing.}
      releasedAfter: {$ref: "#/$defs/Time"}
      problem: {$ref: "#/$defs/Problem"}
      arithmetic:
        type: object
        properties:
          containers:
            type: array
            items:
              type: object
              properties: {name: {type: string}, role: {enum: [app, sidecar, init]}, amount: {$ref: "#/$defs/Amount"}}
          steady: {$ref: "#/$defs/Amount"}
          startup: {$ref: "#/$defs/Amount"}
          podLevel: {$ref: "#/$defs/Amount"}
          overhead: {$ref: "#/$defs/Amount"}
          total: {$ref: "#/$defs/Amount"}
  PodAnswer: {allOf: [{$ref: "#/$defs/Pod"}, {$ref: "#/$defs/Fresh"}]}
  PodPage: {allOf: [{$ref: "#/$defs/Page"}], properties: {items: {type: array, items: {$ref: "#/$defs/Pod"}}}}
  BlindPage:
    allOf: [{$ref: "#/$defs/Page"}]
    properties:
      items: {type: array, items: {$ref: "#/$defs/Blind"}}
  ManifestNamespaces: {type: object, required: [items], properties: {items: {$ref: "#/$defs/Strings"}}}
  CompletionPage:
    allOf: [{$ref: "#/$defs/Page"}]
    properties:
      items: {type: array, items: {$ref: "#/$defs/Completion"}}
      recordsSince: {$ref: "#/$defs/Time", description: Where the records begin later than was asked for.}
      notes: {$ref: "#/$defs/Strings", description: The clusters that it lacks.}
  CompletionAnswer: {allOf: [{$ref: "#/$defs/Completion"}, {$ref: "#/$defs/Fresh"}]}
  AdvicePage:
    allOf: [{$ref: "#/$defs/Page"}]
    properties:
      items:
        type: array
        items:
          allOf: [{$ref: "#/$defs/Recommendation"}]
          properties:
            oneOff: {type: boolean}
            thinEvidence: {type: boolean}
            scaledByUse: {const: true, description: "An HPA would make up for the lower request with more pods, so there is no hourlySaving."}
            cautions: {$ref: "#/$defs/Strings", description: Why following it may not save what it says.}
            patch:
              type: object
              properties:
                type: {enum: [strategic, merge]}
                local: {type: boolean, description: It is for the manifest that runs are made from.}
                body: {type: object, additionalProperties: true}
      leftOut: {type: object, properties: {oneOff: {$ref: "#/$defs/Count"}, thinEvidence: {$ref: "#/$defs/Count"}}}
      currency: {type: string}
  RecommendationPage:
    allOf: [{$ref: "#/$defs/Page"}]
    properties: {items: {type: array, items: {$ref: "#/$defs/Recommendation"}}, currency: {type: string}}
  Quantities: {description: Plain decimals in cores or bytes., type: object, additionalProperties: {type: string}}
  VpaPolicy:
    type: object
    properties:
      containerName: {type: string}
      mode: {type: string}
      minAllowed: {$ref: "#/$defs/Quantities"}
      maxAllowed: {$ref: "#/$defs/Quantities"}
      controlledResources: {$ref: "#/$defs/Strings"}
      controlledValues: {type: string}
  VpaMatch:
    description: The VPA that controls a pod.
    type: object
    required: [name, updateMode, lost, policies]
    properties:
      name: {type: string}
      updateMode: {type: string}
      lost: {$ref: "#/$defs/Strings", description: The others that match it.}
      policies: {type: object, additionalProperties: {$ref: "#/$defs/VpaPolicy"}, description: By container.}
  AutoscalerRef:
    allOf: [{$ref: "#/$defs/InNamespace"}]
    required: [type, name]
    properties:
      type: {enum: [hpa, vpa]}
      name: {type: string}
      target: {$ref: "#/$defs/AppRef"}
      reason: {type: string, description: "Why it could not be read, selects nothing, or computes nothing."}
  Autoscaler:
    allOf: [{$ref: "#/$defs/AutoscalerRef"}]
    properties:
      uid: {type: string}
      minReplicas: {$ref: "#/$defs/Count"}
      maxReplicas: {$ref: "#/$defs/Count"}
      metrics:
        type: array
        items:
          type: object
          properties:
            resource: {type: string}
            container: {type: string}
            averageUtilization: {$ref: "#/$defs/Count"}
            averageValue: {type: string}
      updateMode: {type: string}
      recommenders: {$ref: "#/$defs/Strings"}
      policies: {type: array, items: {$ref: "#/$defs/VpaPolicy"}}
      recommendation: {$ref: "#/$defs/Estimates"}
  AutoscalerPage: {allOf: [{$ref: "#/$defs/Page"}], properties: {items: {type: array, items: {$ref: "#/$defs/Autoscaler"}}}}
  AutoscalerAnswer:
    allOf: [{$ref: "#/$defs/Autoscaler"}, {$ref: "#/$defs/Fresh"}]
    properties:
      pods: {type: array, items: {type: object, properties: {name: {type: string}, vpa: {$ref: "#/$defs/VpaMatch"}}}}
  AutoscalerMetrics:
    description: Values are in millicores or bytes.
    allOf: [{$ref: "#/$defs/AutoscalerRef"}, {$ref: "#/$defs/Fresh"}]
    required: [resource, missing, unready, pods]
    properties:
      resource: {enum: [cpu, memory]}
      container: {type: string, description: "The one that the HPA measures, where it is not the whole pod."}
      oldestTimestamp: {$ref: "#/$defs/Time"}
      utilization: {$ref: "#/$defs/Count", description: The ready pods' use as a percentage of their requests.}
      averageValue: {$ref: "#/$defs/Count"}
      proposedReplicas: {$ref: "#/$defs/Count", description: Before the HPA's bounds and stabilisation.}
      missing: {$ref: "#/$defs/Strings"}
      unready: {$ref: "#/$defs/Strings"}
      pods:
        type: array
        items:
          type: object
          required: [name, state]
          properties:
            name: {type: string}
            state: {enum: [ready, unready, missing, ignored]}
            value: {$ref: "#/$defs/Count"}
            request: {$ref: "#/$defs/Count"}
            timestamp: {$ref: "#/$defs/Time"}
            windowMillis: {$ref: "#/$defs/Count"}
  Trial:
    type: object
    required: [verdict, reason, needs, shortfall, refusals]
    properties:
      verdict: {enum: [fits, does_not_fit, cannot_tell]}
      reason: {type: string}
      executors: {$ref: "#/$defs/Count"}
      needs: {$ref: "#/$defs/Amount"}
      shortfall: {$ref: "#/$defs/Amount"}
      refusals: {$ref: "#/$defs/Strings", description: Why its pods would be refused whatever the headroom.}
      binding: {$ref: "#/$defs/Binding"}
  Binding:
    description: Where it falls shortest; or, if it fits, where it leaves least.
    type: object
    required: [quota, resource, free, needs, shortfall]
    properties:
      quota: {type: string}
      resource: {type: string}
      hard: {$ref: "#/$defs/Count"}
      used: {$ref: "#/$defs/Count"}
      held: {$ref: "#/$defs/Count"}
      drift: {$ref: "#/$defs/Signed"}
      pending: {$ref: "#/$defs/Count"}
      free: {$ref: "#/$defs/Signed"}
      needs: {$ref: "#/$defs/Count"}
      replaces: {$ref: "#/$defs/Count"}
      shortfall: {$ref: "#/$defs/Count"}
  Fit:
    allOf:
      - $ref: "#/$defs/InNamespace"
      - $ref: "#/$defs/AppRef"
      - $ref: "#/$defs/Trial"
      - $ref: "#/$defs/Fresh"
    required: [largestHolders, notConsidered, position]
    properties:
      mostExecutors: {$ref: "#/$defs/Count", description: "Absent where no quota limits them, or the driver does not fit."}
      atMaxExecutors: {$ref: "#/$defs/Trial"}
      hourlyCost: {$ref: "#/$defs/HourlyCost", description: Where there are prices.}
      largestHolders:
        type: array
        items: {allOf: [{$ref: "#/$defs/AppRef"}], properties: {committed: {$ref: "#/$defs/Count"}}}
      notConsidered: {$ref: "#/$defs/Strings"}
      podSets:
        description: "The sizes that were judged, each that of one pod."
        type: array
        items: {type: object, properties: {application: {$ref: "#/$defs/AppRef"}, name: {type: string}, count: {$ref: "#/$defs/Count"}, amount: {$ref: "#/$defs/Amount"}}}
      admittedNow: {type: boolean, description: "The API server would admit it, knowing nothing of what is pending."}
      alsoShort: {type: array, items: {$ref: "#/$defs/Binding"}}
      unjudged: {$ref: "#/$defs/Strings", description: "The quotas' keys that its use of is not known."}
      warnings: {$ref: "#/$defs/Strings", description: "Why it may not run, though it is admitted."}
      queue:
        description: "What Kueue would do with it; of several, the one that fares worst. Absent if it is not queued."
        type: object
        required: [localQueue, start, reason, shortfall]
        properties:
          localQueue: {type: string}
          clusterQueue: {type: string}
          start: {enum: [now, waits, never, unknown]}
          reason: {type: string}
          flavors: {$ref: "#/$defs/Strings", description: "Those that it would start in."}
          shortfall: {$ref: "#/$defs/Amount", description: "What it lacks, in the flavor that comes nearest."}
      expiresAt: {$ref: "#/$defs/Time", description: "For a reservation that is granted."}
      position: {$ref: "#/$defs/Position"}
  ReservationPage:
    allOf: [{$ref: "#/$defs/Page"}]
    properties:
      items:
        type: array
        items:
          allOf: [{$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/AppRef"}]
          required: [amount, grantedAt, expiresAt, by]
          properties: {amount: {$ref: "#/$defs/Amount"}, grantedAt: {$ref: "#/$defs/Time"}, expiresAt: {$ref: "#/$defs/Time"}, by: {type: string}}
  Explanation:
    allOf: [{$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/Fresh"}]
    required: [count, items, held, stalled]
    properties:
      count: {$ref: "#/$defs/Count", description: "How many applications are refused."}
      items: {type: array, maxItems: 500, items: {$ref: "#/$defs/Refusal"}}
      held:
        description: "For each resource that refuses any, up to three; or else for the tightest."
        type: array
        items:
          type: object
          properties:
            quota: {type: string}
            resource: {type: string}
            hard: {$ref: "#/$defs/Count"}
            used: {$ref: "#/$defs/Count"}
            idle: {$ref: "#/$defs/Count"}
            holders: {$ref: "#/$defs/Count"}
            largest:
              type: array
              items:
                allOf: [{$ref: "#/$defs/AppRef"}]
                properties:
                  team: {type: string}
                  since: {$ref: "#/$defs/Time", description: "When its oldest pod was created."}
                  held: {$ref: "#/$defs/Count"}
                  idle: {type: object, additionalProperties: {$ref: "#/$defs/Count"}, description: "By cause, what its pods hold and do not work with."}
      stalled:
        description: Those that wait for something other than quota.
        type: array
        items: {allOf: [{$ref: "#/$defs/AppRef"}], properties: {reason: {type: string}, pods: {$ref: "#/$defs/Count"}, queue: {type: string}, waitsFor: {type: string}}}
      queues: {type: array, items: {$ref: "#/$defs/Queue"}, description: "The command adds those in which the namespace waits."}
  Blind:
    type: object
    required: [since, until, kinds]
    properties: {since: {$ref: "#/$defs/Time"}, until: {$ref: "#/$defs/Time"}, kinds: {$ref: "#/$defs/Strings"}}
  Interval:
    description: From since up to, and not including, until.
    type: object
    required: [since, until]
    properties: {since: {$ref: "#/$defs/Time"}, until: {$ref: "#/$defs/Time"}}
  History:
    allOf: [{$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/Interval"}, {$ref: "#/$defs/Fresh"}]
    required: [partial, items, blindIntervals]
    properties:
      partial: {type: boolean, description: It covers less than was asked for.}
      items:
        type: array
        items:
          description: Each figure is the mean over the interval.
          allOf: [{$ref: "#/$defs/Interval"}]
          properties: {held: {$ref: "#/$defs/Mean"}, placed: {$ref: "#/$defs/Mean"}, committed: {$ref: "#/$defs/Mean"}}
      blindIntervals: {type: array, items: {$ref: "#/$defs/Blind"}}
  Difference:
    type: object
    required: [held, committed]
    properties: {held: {$ref: "#/$defs/SignedAmount"}, committed: {$ref: "#/$defs/SignedAmount"}}
  Changes:
    description: Those after since, up to and including until.
    allOf: [{$ref: "#/$defs/InNamespace"}, {$ref: "#/$defs/Interval"}, {$ref: "#/$defs/Page"}]
    properties:
      partial: {type: boolean, description: It covers less than was asked for.}
      items:
        type: array
        items:
          allOf: [{$ref: "#/$defs/AppRef"}, {$ref: "#/$defs/Difference"}]
          required: [at, change]
          properties:
            at: {$ref: "#/$defs/Time"}
            change: {enum: [started, grew, shrank, ended, changed]}
            hard: {$ref: "#/$defs/SignedAmount", description: For a ResourceQuota.}
            blind: {const: true}
      total: {allOf: [{$ref: "#/$defs/Difference"}], properties: {changes: {$ref: "#/$defs/Count"}}, description: Of all pages.}
      blindIntervals: {type: array, items: {$ref: "#/$defs/Blind"}}
  Consumption:
    type: object
    required: [resourceSeconds, coreHours, gibHours, gpuHours]
    properties:
      resourceSeconds: {$ref: "#/$defs/Seconds"}
      coreHours: {type: number, description: "Rounded to six decimals, as are the next two."}
      gibHours: {type: number}
      gpuHours: {type: number, description: "Of physical cards: a slice, a replica or a fraction is its share of one."}
      cost: {$ref: "#/$defs/Money", description: "Of what was placed, where there are prices."}
      costs: {type: object, additionalProperties: {$ref: "#/$defs/Money"}, description: "By resource, and under idle and shared any share of those. They add up to the cost."}
      unpriced: {$ref: "#/$defs/Unpriced"}
      pricedGpuHours: {type: number, description: The cards that are behind the cost of nvidia.com/gpu.}
  TeamPage:
    allOf: [{$ref: "#/$defs/Page"}]
    properties:
      items:
        type: array
        items:
          allOf: [{$ref: "#/$defs/Figures"}]
          properties: {cluster: {type: string}, team: {type: string}, unattributed: {const: true}, namespaces: {$ref: "#/$defs/Strings"}}
  Room:
    type: object
    required: [nodes, allocatable, placed, idle]
    properties:
      nodeClass: {type: string, description: "Its labels, as key=value,key=value; plain if it has none of them."}
      nodes: {$ref: "#/$defs/Count"}
      allocatable: {$ref: "#/$defs/Amount"}
      placed: {$ref: "#/$defs/Amount"}
      idle: {$ref: "#/$defs/SignedAmount", description: Negative while pods outlast their nodes.}
      hourlyCost: {$ref: "#/$defs/Money"}
      hourlyIdleCost: {$ref: "#/$defs/Money"}
  Queued:
    description: The application behind one of Kueue's Workloads.
    allOf: [{$ref: "#/$defs/AppRef"}]
    required: [namespace, clusterQueue, amount]
    properties:
      namespace: {type: string}
      clusterQueue: {type: string}
      amount: {$ref: "#/$defs/Amount", description: "What it has reserved, or else what it asks for."}
      since: {$ref: "#/$defs/Time", description: When it was queued.}
      reason: {type: string, description: "Kueue's word for why it waits."}
  Queue:
    description: A ClusterQueue. Its Workloads are those of the namespaces that the caller may see.
    type: object
    required: [name, quotas, admitted, pending, waiting, scarcest, holders, neighbours, waiters]
    properties:
      name: {type: string}
      cohort: {type: string}
      inactive: {type: string, description: Why it admits nothing.}
      quotas:
        type: array
        items:
          type: object
          required: [flavor, resource, nominal, used, borrowed, available]
          properties:
            flavor: {type: string}
            resource: {type: string, description: An amount's key.}
            nominal: {$ref: "#/$defs/Count"}
            used: {$ref: "#/$defs/Count"}
            borrowed: {$ref: "#/$defs/Count"}
            available: {$ref: "#/$defs/Count", description: "What more it could have now, with what it may borrow."}
      admitted: {$ref: "#/$defs/Count", description: How many Workloads have its quota.}
      pending: {$ref: "#/$defs/Count", description: How many wait for it.}
      waiting: {$ref: "#/$defs/Amount", description: What those ask for.}
      scarcest: {type: string, description: "The resource that they lack most, by which holders are ranked."}
      holders: {type: array, maxItems: 50, items: {$ref: "#/$defs/Queued"}}
      neighbours: {type: array, maxItems: 50, items: {$ref: "#/$defs/Queued"}, description: "The holders in the other queues of its cohorts, if any Workload waits."}
      waiters: {type: array, maxItems: 50, items: {$ref: "#/$defs/Queued"}, description: "The oldest first, which is not Kueue's order."}
  Queues:
    allOf: [{$ref: "#/$defs/Fresh"}]
    required: [cluster, items]
    properties:
      cluster: {type: string}
      items: {type: array, items: {$ref: "#/$defs/Queue"}}
  Capacity:
    allOf: [{$ref: "#/$defs/Fresh"}]
    required: [cluster, items, total, unclassed]
    properties:
      cluster: {type: string}
      items: {type: array, items: {$ref: "#/$defs/Room"}}
      total: {$ref: "#/$defs/Room"}
      unclassed: {$ref: "#/$defs/Amount", description: "Placed on nodes that are not known, and so in no item."}
      currency: {type: string}

  HourlyCost:
    description: "On the cheapest and on the dearest class of node that has what is asked for."
    type: object
    required: [least, most, currency]
    properties:
      least: {$ref: "#/$defs/Money"}
      most: {$ref: "#/$defs/Money"}
      currency: {type: string}
      unpriced: {$ref: "#/$defs/Strings", description: The resources that it leaves out.}

  Budgets:
    type: object
    required: [items, zone, notes]
    properties:
      currency: {type: string}
      zone: {type: string}
      notes: {$ref: "#/$defs/Strings", description: What is missing from what is spent.}
      items:
        description: The fullest first.
        type: array
        items:
          type: object
          required: [team, per, since, renewsAt, asOf, enforce, exhausted, limits, partial]
          properties:
            team: {type: string}
            per: {enum: [week, month, quarter]}
            since: {$ref: "#/$defs/Time"}
            renewsAt: {$ref: "#/$defs/Time"}
            asOf: {$ref: "#/$defs/Time"}
            enforce: {type: boolean}
            exhausted: {type: boolean}
            runsOutAt: {$ref: "#/$defs/Time", description: "At its pace so far, if that is before it renews."}
            partial: {type: boolean, description: It may be exhausted without saying so.}
            limits:
              type: array
              items:
                type: object
                required: [measure, limit]
                properties:
                  measure: {enum: [cost, gpuHours, coreHours]}
                  limit: {type: number}
                  spent: {type: number, description: "Absent, as are the next two, for a cost where there are no prices."}
                  left: {type: number}
                  projected: {type: number, description: "When it renews, at its pace so far."}

  Statement:
    type: object
    required: [month, closedAt, shareIdle, shareNamespaces, prices, teams, report, digest]
    properties:
      month: {type: string}
      closedAt: {$ref: "#/$defs/Time"}
      shareIdle: {type: boolean}
      shareNamespaces: {$ref: "#/$defs/Strings"}
      prices: {type: object, additionalProperties: true, description: As a prices file has them.}
      teams: {type: object, additionalProperties: true, description: As a teams file has them.}
      report: {$ref: "#/$defs/Report", description: "By team and namespace, of what was placed."}
      digest: {type: string, description: "Of the question, the prices, the teams and every figure."}

  Adjustments:
    type: object
    required: [month, unchanged, currency, items, causes]
    properties:
      month: {type: string}
      unchanged: {type: boolean}
      currency: {type: string}
      causes: {$ref: "#/$defs/Strings"}
      items:
        type: array
        items:
          type: object
          properties:
            team: {type: string}
            closed: {$ref: "#/$defs/Money"}
            now: {$ref: "#/$defs/Money"}
            adjustment: {$ref: "#/$defs/Money"}

  RunGroup:
    description: "Top-level runs. Of its four names it has that of its level, unless its runs have none. The hours are what their pods held."
    allOf: [{$ref: "#/$defs/Consumption"}]
    required: [runs, failed, waited]
    properties:
      team: {type: string}
      queue: {type: string}
      namespace: {type: string}
      outcome: {type: string}
      runs: {$ref: "#/$defs/Count"}
      failed: {$ref: "#/$defs/Count"}
      waited: {$ref: "#/$defs/Count", description: "How many have a wait that is known, and so are in the percentiles."}
      waitP50Seconds: {$ref: "#/$defs/Count", description: "By nearest rank, as is the next."}
      waitP95Seconds: {$ref: "#/$defs/Count"}
      disruptions: {$ref: "#/$defs/Count", description: Absent if that is not known of any of them.}

  RunSummary:
    allOf: [{$ref: "#/$defs/Fresh"}]
    required: [groupBy, items, total, notes]
    properties:
      groupBy: {enum: [team, queue, namespace, outcome]}
      items: {type: array, items: {$ref: "#/$defs/RunGroup"}, description: Those with most runs first.}
      total: {$ref: "#/$defs/RunGroup"}
      currency: {type: string}
      recordsSince: {$ref: "#/$defs/Time", description: Where the records begin later than was asked for.}
      notes: {$ref: "#/$defs/Strings"}

  Awaited:
    description: "With no completion, ask again with its uid, if it has one, and its askedAt."
    allOf: [{$ref: "#/$defs/Fresh"}]
    required: [askedAt]
    properties:
      completion: {$ref: "#/$defs/Completion"}
      uid: {type: string}
      askedAt: {$ref: "#/$defs/Time"}

  Beside:
    description: What a report's total and its rows have on request.
    type: object
    properties:
      peak: {$ref: "#/$defs/Amount", description: "With peak: the most at one instant, key by key."}
      placed: {$ref: "#/$defs/Consumption", description: With the basis used.}
      sampledShare: {$ref: "#/$defs/Share", description: "With the basis used: of the placed pods' time."}

  Report:
    allOf: [{$ref: "#/$defs/Interval"}, {$ref: "#/$defs/Beside"}]
    required: [basis, groupBy, zone, partial, notes, coverage, items, total, blindTotal]
    properties:
      basis: {enum: [held, placed, committed, used]}
      groupBy: {enum: [cluster, namespace, application, tree, parent, team, node, pod, queue, outcome, label]}
      label: {type: string, description: The key of the label that it is grouped by.}
      rows: {$ref: "#/$defs/Count", description: "How many there are, also where top leaves some out."}
      thenBy: {$ref: "#/$defs/Strings", description: The further levels.}
      currency: {type: string}
      prices: {type: string, description: The digest of those that were applied.}
      teamsDigest: {type: string, description: "The same of the teams file, without its budgets."}
      unattributed:
        description: What has no team, in a report by team.
        allOf: [{$ref: "#/$defs/Consumption"}]
        properties:
          share: {$ref: "#/$defs/Share", description: Of the core-hours.}
          namespaces:
            description: The ten with most of it.
            type: array
            items: {allOf: [{$ref: "#/$defs/Consumption"}, {$ref: "#/$defs/InNamespace"}]}
      step: {enum: [hour, day, week, month]}
      zone: {type: string}
      partial: {type: boolean}
      notes: {$ref: "#/$defs/Strings", description: "What is missing from a partial report, and then whatever else its reader should know."}
      coverage:
        type: array
        items:
          allOf: [{$ref: "#/$defs/Interval"}]
          properties:
            cluster: {type: string}
            origin: {$ref: "#/$defs/Origin"}
            blindIntervals: {type: array, items: {$ref: "#/$defs/Blind"}}
            corrections: {type: array, items: {$ref: "#/$defs/Correction"}, description: Those that touch the window.}
      items:
        type: array
        items:
          allOf: [{$ref: "#/$defs/Interval"}, {$ref: "#/$defs/Consumption"}, {$ref: "#/$defs/Beside"}]
          properties:
            cluster: {type: string}
            queue: {type: string}
            outcome: {type: string}
            labelValue: {type: string}
            namespace: {type: string}
            team: {type: string}
            group: {type: string}
            kind: {type: string}
            name: {type: string}
            unattributed: {const: true, description: "The row for what has no team, or no parent."}
            pod: {type: string, description: "This and the next seven are of a report by pod."}
            uid: {type: string}
            request: {$ref: "#/$defs/Amount", description: The most that it held.}
            from: {$ref: "#/$defs/Time"}
            to: {$ref: "#/$defs/Time"}
            teamFrom: {$ref: "#/$defs/Strings", description: "pod, namespace, or the KIND/NAME that named its team."}
            partition: {$ref: "#/$defs/Count"}
            offsets: {type: array, items: {$ref: "#/$defs/Count"}, description: Of the events that moved its figures.}
            teams: {$ref: "#/$defs/Strings", description: Of an application that had several.}
            nodeClass: {type: string, description: "Absent for what was on no node, or on one that is not known."}
            idle: {const: true, description: The row for what the nodes had to spare. It consumes nothing.}
            unused:
              description: What an idle row's cost is for, in the fields of a row. It is negative where pods outlasted their nodes.
              type: object
              additionalProperties: true
            blindShare: {$ref: "#/$defs/Share", description: "The larger of the shares of its figures and of its time that were blind."}
      blindShare: {$ref: "#/$defs/Share", description: The same for the total.}
      total: {$ref: "#/$defs/Consumption"}
      blindTotal: {$ref: "#/$defs/Consumption", description: The part of the total that falls in blind intervals.}
  Status:
    type: object
    required: [ready, clusters]
    properties:
      ready: {type: boolean}
      detail: {type: string}
      history:
        description: The answering instance's history file.
        properties: {ready: {type: boolean}, percent: {$ref: "#/$defs/Count", description: How much of the topics it has while it is not ready.}}
      problems: {$ref: "#/$defs/Strings", description: The cause of each thing that is amiss. Absent if nothing is.}
      clusters:
        type: array
        items:
          allOf: [{$ref: "#/$defs/Fresh"}]
          required: [cluster, synced, source, kinds]
          properties:
            cluster: {type: string}
            synced: {type: boolean}
            retired: {const: true}
            epoch: {$ref: "#/$defs/Count"}
            source: {$ref: "#/$defs/Source"}
            clockSkewSeconds: {type: integer}
            kinds:
              type: array
              items:
                allOf: [{$ref: "#/$defs/KindStatus"}]
                properties: {kind: {type: string}, objects: {$ref: "#/$defs/Count"}}
            metrics: {allOf: [{$ref: "#/$defs/Polling"}], properties: {pods: {$ref: "#/$defs/Count"}}}
            unreadable: {$ref: "#/$defs/Count"}
            inferredDeletions: {$ref: "#/$defs/Count"}
            rules: {type: array, items: {type: integer}, description: The versions of the rules that computed the state.}
            corrections: {type: array, items: {$ref: "#/$defs/Correction"}, description: "The last twenty, the latest first."}
            blindIntervals: {type: array, items: {$ref: "#/$defs/Blind"}}
            partitions:
              type: array
              items:
                properties: {partition: {$ref: "#/$defs/Count"}, offset: {$ref: "#/$defs/Count"}, asOf: {$ref: "#/$defs/Time"}, synced: {type: boolean}}
  # What the commands that ask no server print with -o json.
  Sizes:
    type: object
    required: [items]
    properties:
      items:
        type: array
        items:
          allOf: [{$ref: "#/$defs/AppRef"}]
          properties:
            namespace: {type: string}
            total: {$ref: "#/$defs/Amount"}
            podSets: {type: array, items: {type: object, properties: {name: {type: string}, count: {$ref: "#/$defs/Count"}, amount: {$ref: "#/$defs/Amount"}}}}
            driver: {$ref: "#/$defs/Amount"}
            executor: {$ref: "#/$defs/Amount"}
            executors: {$ref: "#/$defs/Count"}
            minExecutors: {$ref: "#/$defs/Count"}
            maxExecutors: {$ref: "#/$defs/Count"}
            leftOut: {$ref: "#/$defs/Strings"}
            hourlyCost: {$ref: "#/$defs/HourlyCost", description: With --prices.}
            capped: {const: true}
            unknown: {type: string, description: Why its size cannot be known.}
            error: {type: string, description: Why it is not valid.}
  FromTheLog:
    type: object
    required: [input]
    properties:
      input:
        type: object
        required: [rules, sha256, partitions]
        properties:
          rules: {type: integer}
          sha256: {type: string}
          partitions:
            type: array
            items: {type: object, properties: {partition: {$ref: "#/$defs/Count"}, from: {$ref: "#/$defs/Count"}, until: {$ref: "#/$defs/Count"}, records: {$ref: "#/$defs/Count"}, sha256: {type: string}}}
  ReplayedReport:
    allOf: [{$ref: "#/$defs/Report"}, {$ref: "#/$defs/FromTheLog"}]
    properties: {teamLabel: {type: string}}
  ReplayedInstant:
    allOf: [{$ref: "#/$defs/FromTheLog"}]
    properties:
      blind: {type: boolean}
      matching: {$ref: "#/$defs/Count"}
      items:
        type: array
        items:
          allOf: [{$ref: "#/$defs/Past"}]
          properties:
            applications: {type: array, items: {$ref: "#/$defs/ApplicationThenOrNow"}}
            pods:
              type: array
              items: {type: object, properties: {name: {type: string}, uid: {type: string}, application: {$ref: "#/$defs/AppRef"}, held: {$ref: "#/$defs/Amount"}, placed: {$ref: "#/$defs/Amount"}}}
  Verification:
    allOf: [{$ref: "#/$defs/FromTheLog"}]
    properties:
      verified: {type: boolean}
      checked: {$ref: "#/$defs/Count"}
      notVerifiable: {$ref: "#/$defs/Count"}
      moreDifferences: {$ref: "#/$defs/Count", description: Beyond those that are listed.}
      differences: {type: array, items: {type: object, properties: {topic: {type: string}, partition: {$ref: "#/$defs/Count"}, key: {type: string}, what: {type: string}}}}
  Rebuilt:
    allOf: [{$ref: "#/$defs/FromTheLog"}]
    properties:
      stateEntriesChanged: {$ref: "#/$defs/Count"}
      recordsCorrected: {$ref: "#/$defs/Count"}
      tombstones: {$ref: "#/$defs/Count"}
      spansCorrected: {$ref: "#/$defs/Count"}
      recomputedSince: {$ref: "#/$defs/Time", description: The past before this is as it was. Absent if all was recomputed.}
  ExportIndex:
    allOf: [{$ref: "#/$defs/Interval"}]
    properties:
      known:
        description: How much it has of each cluster.
        type: object
        additionalProperties:
          allOf: [{$ref: "#/$defs/Interval"}]
          properties:
            namespaces: {type: object, additionalProperties: {$ref: "#/$defs/Time"}, description: "Those that the caller may see, and from when. Absent for all."}
      items:
        type: array
        items: {type: object, properties: {table: {enum: [spans, runs]}, day: {type: string, format: date}, rows: {$ref: "#/$defs/Count"}, digest: {type: string}}}
      notes: {$ref: "#/$defs/Strings", description: "The clusters that it lacks, or that end early."}
  ExportedParquet:
    allOf: [{$ref: "#/$defs/Interval"}]
    properties:
      directory: {type: string}
      filesWritten: {$ref: "#/$defs/Count"}
      filesUnchanged: {$ref: "#/$defs/Count"}
      filesKept: {$ref: "#/$defs/Count", description: They have what the source lacks.}
      filesRemoved: {$ref: "#/$defs/Count"}
      rowsWritten: {$ref: "#/$defs/Count"}
      notes: {$ref: "#/$defs/Strings"}
  ExportedFile: {allOf: [{$ref: "#/$defs/FromTheLog"}], properties: {archive: {type: string}}}
  ExportedChain:
    type: object
    properties: {directory: {type: string}, archivesAdded: {$ref: "#/$defs/Count"}, recordsAdded: {$ref: "#/$defs/Count"}, sha256: {type: string}}
  Imported:
    type: object
    properties: {records: {$ref: "#/$defs/Count"}, alreadyThere: {$ref: "#/$defs/Count"}, clusters: {type: string}}
  KafkaNeeds:
    type: object
    properties:
      prefix: {type: string}
      topics:
        type: array
        items:
          type: object
          properties:
            name: {type: string}
            partitions: {$ref: "#/$defs/Count"}
            replicas: {$ref: "#/$defs/Count"}
            config: {type: object, additionalProperties: {type: string}}
      acls:
        type: array
        items:
          type: object
          properties:
            user: {type: string}
            type: {enum: [Topic, Group, TransactionalId]}
            name: {type: string}
            prefixed: {type: boolean}
            operations: {$ref: "#/$defs/Strings"}
  KafkaFindings:
    type: object
    properties:
      usable: {type: boolean}
      items: {type: array, items: {type: object, properties: {resource: {type: string}, fatal: {type: boolean}, problem: {type: string}}}}
  ProblemDocument:
    description: RFC 9457.
    type: object
    required: [type, title, status, detail]
    properties: {type: {type: string}, title: {type: string}, status: {type: integer}, detail: {type: string}}
