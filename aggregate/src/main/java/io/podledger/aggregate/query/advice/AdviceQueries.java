package io.podledger.aggregate.query.advice;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.advice.Cautions;
import io.podledger.aggregate.advice.Patch;
import io.podledger.aggregate.advice.Recommender;
import io.podledger.aggregate.advice.SampleKeys;
import io.podledger.aggregate.advice.StoredObjects;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.autoscaler.Workloads;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.output.Recommendation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The recommendations that are worth reading: for what will run again, and with enough behind them. */
public final class AdviceQueries {
    private static final int LEAST_SAMPLES = 10;
    private static final Duration LEAST_TIME = Duration.ofHours(1);

    /** With {@code all}, nothing is left out. The kind and the name pick one workload. */
    public record Wanted(
            @Nullable String namespace,
            @Nullable String kind,
            @Nullable String name,
            boolean all,
            ScaledResource by,
            Paging paging) {}

    public record Advised(
            @JsonUnwrapped Recommendation advice,
            boolean oneOff,
            boolean thinEvidence,
            @Nullable Patch patch,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean scaledByUse,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> cautions) {}

    public record LeftOut(long oneOff, long thinEvidence) {}

    public record Advice(@JsonUnwrapped Page<Advised> page, LeftOut leftOut) {}

    /** Jackson cannot read an unwrapped record back. */
    record Judged(
            Recommendation advice,
            boolean oneOff,
            boolean thin,
            @Nullable Patch patch,
            Cautions cautions) {}

    record Part(Rows<Judged> rows, LeftOut leftOut) {}

    public record Worthwhile(String cluster, Wanted wanted) implements PartitionQuery<Part> {
        @Override
        public Part run(Replica replica, Viewer viewer) {
            Freshness freshness = new QueryRouter.FreshnessOf(cluster, wanted.namespace).run(replica, viewer);
            Range<Recommendation> range = SampleKeys.recommendations(cluster);
            List<Judged> all =
                    replica.samples().rows(wanted.namespace == null ? range : range.under(wanted.namespace)).stream()
                            .map(Row::value)
                            .filter(one -> !one.containers().isEmpty()
                                    && viewer.grant().sees(one)
                                    && isNamed(one))
                            .map(one -> judge(replica, one, viewer.now()))
                            .toList();
            List<Judged> kept = all.stream()
                    .filter(one -> wanted.all || !(one.oneOff || one.thin))
                    .toList();
            long oneOff = wanted.all ? 0 : all.stream().filter(Judged::oneOff).count();
            List<Row<Judged>> first = wanted.paging.pick(kept.stream()
                    .map(one -> new Row<>(
                            Paging.largestFirst(
                                    one.advice.saving().get(wanted.by.key()),
                                    one.advice.namespace() + "/" + nameOf(one.advice)),
                            one)));
            return new Part(
                    new Rows<>(first, freshness, (long) kept.size()),
                    new LeftOut(oneOff, all.size() - kept.size() - oneOff));
        }

        private boolean isNamed(Recommendation one) {
            return (wanted.name == null || wanted.name.equals(one.name()))
                    && (wanted.kind == null || nameOf(one).groupKind().answersTo(wanted.kind));
        }

        private Judged judge(Replica replica, Recommendation advice, Instant now) {
            var namespace = new NamespaceKey(cluster, advice.namespace());
            AppRef workload = nameOf(advice);
            ObjectEntry object = replica.get(StoreKeys.object(namespace, workload.groupKind(), workload.name()));
            boolean stays = object == null
                    ? replica.get(StoreKeys.application(namespace, workload)) != null && !Workloads.isSpark(workload)
                    : object.run() == null;
            boolean recurs = stays
                    || Recommender.of(
                                            replica.samples(),
                                            namespace,
                                            workload,
                                            new StoredObjects(replica, namespace),
                                            now)
                                    .runs()
                            > 1;
            boolean proven = advice.containers().stream()
                    .map(Recommendation.Advice::history)
                    .anyMatch(history -> history.samples() >= LEAST_SAMPLES
                            && Duration.between(history.since(), history.until())
                                            .compareTo(LEAST_TIME)
                                    >= 0);
            return new Judged(
                    advice.withoutWriteback(),
                    !recurs,
                    !proven,
                    Patch.of(advice, object == null ? null : object.object()).orElse(null),
                    Cautions.of(advice, replica, namespace));
        }

        private static AppRef nameOf(Recommendation one) {
            return new AppRef(one.group(), one.kind(), one.name());
        }
    }

    private AdviceQueries() {}

    /** The largest saving first. */
    public static Advice advice(QueryRouter router, String cluster, Wanted wanted) {
        List<Part> parts = router.ask(cluster, wanted.namespace, new Worthwhile(cluster, wanted));
        return new Advice(
                Page.merge(parts.stream().map(Part::rows).toList(), wanted.paging)
                        .map(one -> new Advised(
                                one.advice,
                                one.oneOff,
                                one.thin,
                                one.patch,
                                one.cautions.scaledByUse(),
                                one.cautions.sentences())),
                new LeftOut(
                        parts.stream().mapToLong(part -> part.leftOut.oneOff).sum(),
                        parts.stream()
                                .mapToLong(part -> part.leftOut.thinEvidence)
                                .sum()));
    }
}
