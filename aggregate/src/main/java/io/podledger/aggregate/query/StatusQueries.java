package io.podledger.aggregate.query;

import io.podledger.aggregate.internal.commit.Entries;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.BlindTime;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.internal.commit.StoreHeader;
import io.podledger.aggregate.internal.sync.Doubts;
import io.podledger.aggregate.ledger.BlindInterval;
import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.ledger.Tally;
import io.podledger.aggregate.measure.PollEntry;
import io.podledger.aggregate.measure.SampleKeys;
import io.podledger.aggregate.store.Row;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.internal.Correction;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.sample.PodSample;
import io.podledger.model.sample.Sampling;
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

            @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<String> problems) {
        
    }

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

            @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<Correction> corrections) {
        
    }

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

    public record Standings() implements Ask<List<Part>> {
        @Override
        public List<Part> run(Replica store, Viewer viewer) {
            return store.rows(StoreKeys.clusters()).stream()
                    .map(Row::name)
                    .filter(viewer.grant()::sees)
                    .map(cluster -> new Part(
                            store.partition(),
                            requireNonNull(SyncStatus.find(store, cluster)),
                            store
                                    .rows(StoreKeys.blindIntervals(cluster), null, RECENT_BLIND_INTERVALS * Kinds.ALL.size())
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

    private final Books books;

    public StatusQueries(Books books) {
        this.books = books;
    }

    public Status status() {
        var clusters = new TreeMap<String, List<Part>>();
        String detail = null;
        for (var answer : IntStream.range(0, books.partitions().count())
                .mapToObj(partition -> books.partitions().ask(partition, new Standings(), books.viewer()))
                .toList()) {
            try {
                Books.await(answer)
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
                .flatMap(part -> Diagnosis.of(part.sync, books.viewer(), true).stream());
        Stream<String> own = books.grant().isUnconfined() ? books.partitions().troubles().stream() : Stream.empty();
        return new Status(
                detail == null,
                detail,
                lines,
                Stream.concat(own, ofClusters).distinct().toList());
    }

    /**
     * What is amiss with this instance and with the partitions that it has.
     *
     * @param routine whether a full sync counts, which every start of ingest brings
     */
    public List<String> ownProblems(boolean routine) {
        return Diagnosis.ofInstance(books, routine);
    }

    /**
     * Why this instance should get no requests. It needs only the nearest partition that answers: if one instance's
     * fault or one new cluster made all of them unready, nothing could be asked at all.
     */
    public Optional<String> whyNotReady() {
        String why = "";
        for (int partition : books.partitions().nearestFirst()) {
            try {
                List<Part> parts = Books.await(books.partitions().ask(partition, new Standings(), books.viewer()));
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
        Instant now = books.now();
        String cluster = parts.get(0).sync.cluster();
        LongFunction<@Nullable Long> count =
                value -> books.grant().onlyNamespaces(cluster).isPresent()
                                || parts.size() < books.partitions().count()
                        ? null
                        : Long.valueOf(value);
        List<SyncStatus> standings = parts.stream().map(Part::sync).toList();
        ClusterEntry slowest = standings.stream()
                .map(SyncStatus::entry)
                .min(Comparator.comparing(ClusterEntry::epoch))
                .orElseThrow();
        List<BlindTime.Period> blind = BlindTime.of(parts.stream().flatMap(part -> part.blind.stream()).toList()).periods();
        Source source = slowest.source();
        return new ClusterStatus(
                cluster,
                parts.size() == books.partitions().count() && standings.stream().allMatch(SyncStatus::isSynced),
                standings.stream().allMatch(sync -> sync.entry().isRetired()),
                standings.stream()
                        .map(sync -> sync.freshness(books.viewer(), null))
                        .reduce(Freshness::and)
                        .orElseThrow(),
                slowest.epoch(),
                source.watching(books.grant().narrow(cluster, source.namespaces())),
                slowest.clockSkewSeconds(),
                kinds(standings, now).entrySet().stream()
                        .map(kind -> new KindLine(
                                kind.getKey(),
                                books.grant().narrow(cluster, kind.getValue()),
                                count.apply(objects(standings, kind.getKey()))))
                        .toList(),
                metrics(parts, now, count),
                count.apply(sum(standings, Tally::unreadable)),
                count.apply(sum(standings, Tally::inferredDeletions)),
                blind.subList(Math.max(0, blind.size() - RECENT_BLIND_INTERVALS), blind.size()),
                parts.stream()
                        .map(part -> new PartitionLine(
                                part.partition,
                                books.grant().onlyNamespaces(cluster).isPresent()
                                        ? null
                                        : Long.valueOf(part.sync.tally().offset()),
                                part.sync.tally().clock(),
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
    private static long objects(List<SyncStatus> standings, GroupKind kind) {
        return sum(
                Kinds.has(kind, Trait.CLUSTER_SCOPED) ? standings.subList(0, 1) : standings,
                tally -> tally.objects().getOrDefault(kind, 0L));
    }

    private static long sum(List<SyncStatus> standings, ToLongFunction<Tally> figure) {
        return standings.stream().map(SyncStatus::tally).mapToLong(figure).sum();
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

    private static Map<GroupKind, KindStatus> kinds(List<SyncStatus> standings, Instant now) {
        var lines = new TreeMap<GroupKind, KindStatus>();
        for (SyncStatus sync : standings) {
            sync.entry().kinds().forEach((kind, reported) -> {
                KindStatus status = sync.isSilent(now) && reported.equals(KindStatus.LIVE)
                        ? KindStatus.stale(
                                KindStatus.Reason.SILENT, sync.tally().clock())
                        : reported;
                lines.merge(kind, status, (one, other) -> one.isStale() ? one : other);
            });
        }
        return lines;
    }
}
