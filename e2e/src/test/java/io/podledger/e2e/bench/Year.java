package io.podledger.e2e.bench;

import io.podledger.history.table.HistoryTables;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Position;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.event.Source;
import io.podledger.model.output.Completion;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import io.podledger.model.span.Watches;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;

/** A year of short Jobs of two pods, as the fold would publish them, put straight into a history file. */
final class Year {
    static final Instant END = Instant.parse("2026-01-01T00:00:00Z");
    static final Instant START = END.minus(Duration.ofDays(365));

    /** Those of the last hour, and of the team {@code rare}, are the same at every size. */
    static final int LAST_JOBS = 60;

    static final int RARE_JOBS = 5;

    private static final String CLUSTER = "year";

    private final HistoryTables tables;
    private final int pods;
    private long millicpuMillis;

    Year(HistoryTables tables, int pods) {
        this.tables = tables;
        this.pods = pods;
    }

    /** What all the pods held, by a count of its own. */
    long millicpuMillis() {
        return millicpuMillis;
    }

    void addSpans() {
        forEachJob(job -> {
            for (int i = 0; i < 2; i++) {
                SpanDraft pod = job.draft(Span.Type.POD, job.each);
                pod.name = job.name + "-" + Integer.toString(job.random.nextInt(1 << 25), 36);
                pod.uid = new UUID(job.random.nextLong(), job.random.nextLong()).toString();
                pod.since = job.created.plusMillis(40);
                pod.placedAt = pod.since.plusMillis(job.random.nextInt(10_000));
                pod.until = job.ended.minusMillis(job.random.nextInt(5000));
                pod.nodeClass = "node.kubernetes.io/instance-type=m" + job.random.nextInt(12) + ".16xlarge";
                millicpuMillis += job.each.get(Amount.CPU).longValue()
                        * Duration.between(pod.since, pod.until).toMillis();
                add(pod);
            }
            add(job.draft(Span.Type.DECLARED, job.each.times(2)));
            SpanDraft unstarted = job.draft(Span.Type.UNSTARTED, job.each.times(2));
            unstarted.until = job.created.plusMillis(40);
            add(unstarted);
        });
        var source = new Source(
                "a",
                Source.Origin.SIMULATED,
                null,
                tables.partitions(),
                null,
                "team",
                List.of(),
                List.of(),
                null,
                true);
        for (int partition = 0; partition < tables.partitions(); partition++) {
            for (ControlRecord record : List.of(
                    new ControlRecord.Start(CLUSTER, Instant.EPOCH),
                    new ControlRecord.Coverage(
                            CLUSTER,
                            source,
                            START,
                            new Watches(false, Map.of(), null),
                            List.of(),
                            Map.of(),
                            List.of(),
                            null),
                    new ControlRecord.Watermark(CLUSTER, END, END, START, new Position(partition, 0)))) {
                tables.add(partition, record.key(), record);
            }
        }
        tables.flush();
    }

    void addRuns() {
        forEachJob(job -> {
            Amount held = job.each.times(2);
            tables.add(
                    0,
                    "",
                    new Completion(
                            job.uid,
                            CLUSTER,
                            job.namespace,
                            "batch",
                            "Job",
                            job.name,
                            job.uid,
                            null,
                            Completion.Outcome.SUCCEEDED,
                            job.created,
                            job.ended,
                            job.ended,
                            false,
                            1L,
                            null,
                            null,
                            null,
                            Amount.NONE,
                            job.created,
                            Consumption.seconds(held.times(
                                    Duration.between(job.created, job.ended).toMillis())),
                            held,
                            false,
                            new Position(0, job.random.nextInt(1 << 26)),
                            null,
                            BigDecimal.ZERO,
                            AppRef.of(GroupKind.JOB, job.name),
                            job.team,
                            Map.of(),
                            null,
                            null,
                            null,
                            null,
                            null,
                            null));
            tables.flushIfFull();
        });
        tables.flush();
    }

    private void add(SpanDraft draft) {
        draft.build().byDay().forEach(day -> tables.add(0, day.id(), day));
        tables.flushIfFull();
    }

    private void forEachJob(Consumer<Job> each) {
        int jobs = pods / 2 - LAST_JOBS;
        long millis = Duration.between(START, END.minus(Duration.ofHours(2))).toMillis();
        for (int i = 0; i < jobs; i++) {
            each.accept(new Job(i, START.plusMillis(millis * i / jobs), i % (jobs / RARE_JOBS + 1) == 1));
        }
        for (int i = 0; i < LAST_JOBS; i++) {
            each.accept(new Job(-1 - i, END.minusSeconds(3500 - 40L * i), false));
        }
    }

    private static final class Job {
        final SplittableRandom random;
        final String name;
        final String uid;
        final String namespace;
        final String team;
        final Amount each;
        final Instant created;
        final Instant ended;

        Job(int number, Instant created, boolean rare) {
            random = new SplittableRandom(number);
            int home = random.nextInt(200);
            name = "job-" + Long.toHexString(random.nextLong() >>> 24);
            uid = new UUID(random.nextLong(), random.nextLong()).toString();
            namespace = "ns-" + home;
            team = rare ? "rare" : "team-" + home % 50;
            each = Amount.ONE_POD
                    .plus(Amount.of(Amount.CPU, 250L << random.nextInt(5)))
                    .plus(Amount.of(Amount.MEMORY, 1L << (29 + random.nextInt(5))));
            this.created = created;
            ended = created.plusMillis(random.nextInt(30_000, 900_000));
        }

        SpanDraft draft(Span.Type type, Amount amount) {
            var span = new SpanDraft(type, new NamespaceKey(CLUSTER, namespace), amount, created);
            span.application = AppRef.of(GroupKind.JOB, name);
            span.run = uid;
            span.team = team;
            span.teamFrom = "Job/" + name;
            span.until = ended;
            return span;
        }
    }
}
