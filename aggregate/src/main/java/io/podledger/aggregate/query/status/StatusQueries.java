package io.podledger.aggregate.query.status;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.advice.PollEntry;
import io.podledger.aggregate.advice.SampleKeys;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.SyncStatus;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Entries;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.store.entry.ClusterEntry;
import io.podledger.aggregate.store.entry.ProgressEntry;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.PodSample;
import io.podledger.model.event.Sampling;
import io.podledger.model.event.Source;
import io.podledger.model.output.Correction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How every cluster's books stand. This answers even while the figures cannot. */
public final class StatusQueries {
    private static final int RECENT_BLIND_INTERVALS = 20;

    /**
     * The state of the whole service.
     *
     * @param ready every partition can be read, and every cluster has finished its first sync
     * @param detail why it is not ready
     * @param problems the cause of each thing that is amiss
     */
    public record Status(
            boolean ready,
            @Nullable String detail,
            List<ClusterStatus> clusters,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> problems,
            @Nullable HistoryStatus history) {

        public Status with(@Nullable HistoryStatus past) {
            return new Status(ready, detail, clusters, problems, past);
        }
    }

    /**
     * How this instance's copy of the past stands.
     *
     * @param percent of the topics that it has read, while it is not ready
     */
    public record HistoryStatus(boolean ready, @Nullable Integer percent) {}

    /** The counts are of the whole cluster, and so absent while a partition is away, or for a token that is for only part of it. */
    public record ClusterStatus(
            String cluster,
            boolean synced,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean retired,
            Freshness freshness,
            long epoch,
            Source source,
            @Nullable Long clockSkewSeconds,
            List<KindLine> kinds,
            @Nullable MetricsLine metrics,
            @Nullable Long unreadable,
            @Nullable Long inferredDeletions,
            List<BlindTime.Period> blindIntervals,
            List<PartitionLine> partitions,
            List<Integer> rules,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Correction> corrections) {}

    public record KindLine(
            GroupKind kind,
            @JsonUnwrapped KindStatus status,
            @Nullable Long objects) {}

    /** How the last poll of the metrics API went. */
    public record MetricsLine(
            Sampling.Mode mode,
            Sampling.State state,
            Instant polledAt,
            @Nullable Long pods) {}

    public record PartitionLine(int partition, @Nullable Long offset, Instant asOf, boolean synced) {}

    record Part(
            int partition,
            SyncStatus sync,
            List<BlindInterval> blind,
            @Nullable PollEntry poll,
            List<Integer> rules,
            List<Correction> corrections) {}

    public record OfPartition() implements PartitionQuery<List<Part>> {
        @Override
        public List<Part> run(Replica store, Viewer viewer) {
            return store.rows(StoreKeys.clusters()).stream()
                    .map(Row::name)
                    .filter(viewer.grant()::sees)
                    .map(cluster -> new Part(
                            store.partition(),
                            requireNonNull(SyncStatus.find(store, cluster)),
                            store
                                    .rows(
                                            StoreKeys.blindIntervals(cluster),
                                            null,
                                            RECENT_BLIND_INTERVALS * Kinds.ALL.size())
                                    .stream()
                                    .map(Row::value)
                                    .toList(),
                            store.samples().get(SampleKeys.poll(cluster)),
                            Entries.header(store).rules(),
                            store
                                    .rows(
                                            StoreKeys.corrections(cluster),
                                            null,
                                            RECENT_BLIND_INTERVALS,
                                            correction -> correction.namespace() == null
                                                    || viewer.grant().sees(cluster, correction.namespace()))
                                    .stream()
                                    .map(Row::value)
                                    .toList()))
                    .toList();
        }
    }

    private final QueryRouter router;

    public StatusQueries(QueryRouter router) {
        this.router = router;
    }

    public Status status() {
        var clusters = new TreeMap<String, List<Part>>();
        String detail = null;
        for (var answer : IntStream.range(0, router.partitions().count())
                .mapToObj(partition -> router.partitions().ask(partition, new OfPartition(), router.viewer()))
                .toList()) {
            try {
                QueryRouter.await(answer)
                        .forEach(part -> clusters.computeIfAbsent(part.sync.cluster(), name -> new ArrayList<>())
                                .add(part));
            } catch (Failure e) {
                detail = e.getMessage();
            }
        }
        List<ClusterStatus> lines = clusters.values().stream().map(this::merge).toList();
        if (detail == null) {
            detail = lines.isEmpty()
                    ? "nothing has been heard from any cluster yet"
                    : lines.stream()
                            .filter(line -> !line.synced)
                            .map(line -> "the first sync of cluster " + line.cluster + " has not finished")
                            .findFirst()
                            .orElse(null);
        }
        Stream<String> ofClusters = clusters.values().stream()
                .flatMap(List::stream)
                .flatMap(part -> Diagnosis.of(part.sync, router.viewer(), true).stream());
        Stream<String> own = router.grant().isUnconfined() ? router.partitions().troubles().stream() : Stream.empty();
        Stream<String> caveats = router.partitions().caveats().stream().map(caveat -> caveat.shownTo(router.grant()));
        return new Status(
                detail == null,
                detail,
                lines,
                Stream.of(own, caveats, ofClusters, namesakes(lines))
                        .flatMap(some -> some)
                        .distinct()
                        .toList(),
                null);
    }

    /** Ingest refuses a second name, but two may start at once, and an older one did not. */
    private static Stream<String> namesakes(List<ClusterStatus> lines) {
        return lines.stream()
                .flatMap(one -> lines.stream()
                        .filter(other -> one.cluster.compareTo(other.cluster) < 0
                                && !one.retired
                                && !other.retired
                                && one.source.overlaps(other.source))
                        .map(other -> "clusters " + one.cluster + " and " + other.cluster
                                + " are the same one, which is billed twice: `podledger forget` one of them"));
    }

    /**
     * What is amiss with this instance and with the partitions that it has.
     *
     * @param routine whether a full sync counts, which every start of ingest brings
     */
    public List<String> ownProblems(boolean routine) {
        return Diagnosis.ofInstance(router, routine);
    }

    /**
     * Why this instance should get no requests. It needs only the nearest partition that answers: if one instance's
     * fault or one new cluster made all of them unready, nothing could be asked at all.
     */
    public Optional<String> whyNotReady() {
        String why = "";
        for (int partition : router.partitions().nearestFirst()) {
            try {
                List<Part> parts =
                        QueryRouter.await(router.partitions().ask(partition, new OfPartition(), router.viewer()));
                return parts.stream().anyMatch(part -> part.sync.isSynced())
                        ? Optional.empty()
                        : Optional.of("no cluster has finished its first sync");
            } catch (Failure e) {
                why = String.valueOf(e.getMessage());
            }
        }
        return Optional.of(why);
    }

    private ClusterStatus merge(List<Part> parts) {
        Instant now = router.now();
        String cluster = parts.get(0).sync.cluster();
        LongFunction<@Nullable Long> count =
                value -> router.grant().onlyNamespaces(cluster).isPresent()
                                || parts.size() < router.partitions().count()
                        ? null
                        : Long.valueOf(value);
        List<SyncStatus> syncs = parts.stream().map(Part::sync).toList();
        ClusterEntry slowest = syncs.stream()
                .map(SyncStatus::entry)
                .min(Comparator.comparing(ClusterEntry::epoch))
                .orElseThrow();
        List<BlindTime.Period> blind = BlindTime.of(
                        parts.stream().flatMap(part -> part.blind.stream()).toList())
                .periods();
        Source source = slowest.source();
        return new ClusterStatus(
                cluster,
                parts.size() == router.partitions().count() && syncs.stream().allMatch(SyncStatus::isSynced),
                syncs.stream().allMatch(sync -> sync.entry().isRetired()),
                syncs.stream()
                        .map(sync -> sync.freshness(router.viewer(), null))
                        .reduce(Freshness::and)
                        .orElseThrow(),
                slowest.epoch(),
                source.watching(router.grant().narrow(cluster, source.namespaces())),
                slowest.clockSkewSeconds(),
                kinds(syncs, now).entrySet().stream()
                        .map(kind -> new KindLine(
                                kind.getKey(),
                                router.grant().narrow(cluster, kind.getValue()),
                                count.apply(objects(syncs, kind.getKey()))))
                        .toList(),
                metrics(parts, now, count),
                count.apply(sum(syncs, ProgressEntry::unreadable)),
                count.apply(sum(syncs, ProgressEntry::inferredDeletions)),
                blind.subList(Math.max(0, blind.size() - RECENT_BLIND_INTERVALS), blind.size()),
                parts.stream()
                        .map(part -> new PartitionLine(
                                part.partition,
                                router.grant().onlyNamespaces(cluster).isPresent()
                                        ? null
                                        : Long.valueOf(part.sync.progress().offset()),
                                part.sync.progress().clock(),
                                part.sync.isSynced()))
                        .toList(),
                parts.stream()
                        .flatMap(part -> part.rules.stream())
                        .distinct()
                        .sorted()
                        .toList(),
                parts.stream()
                        .flatMap(part -> part.corrections.stream())
                        .distinct()
                        .sorted(Comparator.comparing(Correction::at).reversed())
                        .limit(RECENT_BLIND_INTERVALS)
                        .toList());
    }

    /** Every partition has those that are in no namespace. */
    private static long objects(List<SyncStatus> syncs, GroupKind kind) {
        return sum(
                Kinds.has(kind, Trait.CLUSTER_SCOPED) ? syncs.subList(0, 1) : syncs,
                progress -> progress.objects().getOrDefault(kind, 0L));
    }

    private static long sum(List<SyncStatus> syncs, ToLongFunction<ProgressEntry> figure) {
        return syncs.stream().map(SyncStatus::progress).mapToLong(figure).sum();
    }

    private static @Nullable MetricsLine metrics(List<Part> parts, Instant now, LongFunction<@Nullable Long> count) {
        return parts.stream()
                .map(Part::poll)
                .filter(Objects::nonNull)
                .map(PollEntry::last)
                .min(Comparator.comparing(Sampling.Poll::polledAt))
                .filter(poll -> poll.state() != Sampling.State.RETIRED)
                .map(poll -> new MetricsLine(
                        poll.mode(),
                        poll.polledAt().plus(PodSample.LIFETIME).isBefore(now) ? Sampling.State.SILENT : poll.state(),
                        poll.polledAt(),
                        count.apply(poll.sampledPods())))
                .orElse(null);
    }

    private static Map<GroupKind, KindStatus> kinds(List<SyncStatus> syncs, Instant now) {
        var lines = new TreeMap<GroupKind, KindStatus>();
        for (SyncStatus sync : syncs) {
            sync.entry().kinds().forEach((kind, reported) -> {
                KindStatus status = sync.isSilent(now) && reported.equals(KindStatus.LIVE)
                        ? KindStatus.stale(
                                KindStatus.Reason.SILENT, sync.progress().clock())
                        : reported;
                lines.merge(kind, status, (one, other) -> one.isStale() ? one : other);
            });
        }
        return lines;
    }
}
