package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.ledger.BlindInterval;
import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.ledger.Keys;
import io.podledger.aggregate.measure.PollEntry;
import io.podledger.aggregate.measure.SampleKeys;
import io.podledger.aggregate.store.Row;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.read.Kind;
import io.podledger.model.sample.PodSample;
import io.podledger.model.sample.Sampling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How every cluster's books stand. This answers even while the figures cannot. */
public final class StatusQueries {
    private static final int RECENT_BLIND_INTERVALS = 20;

    /**
     * The state of the whole service.
     *
     * @param ready every partition can be read, and every cluster has finished its first sync
     * @param detail why it is not ready
     */
    public record Status(boolean ready, @Nullable String detail, List<ClusterStatus> clusters) {}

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
            long unreadable,
            long inferredDeletions,
            List<Blind> blindIntervals,
            List<PartitionLine> partitions) {}

    public record KindLine(GroupKind kind, @JsonUnwrapped KindStatus status, long objects) {}

    /** How the last poll of the metrics API went. */
    public record MetricsLine(Sampling.Mode mode, Sampling.State state, Instant polledAt, long pods) {}

    public record PartitionLine(int partition, long offset, Instant asOf, boolean synced) {}

    private record Part(
            String cluster,
            int partition,
            Standing standing,
            List<BlindInterval> blind,
            @Nullable PollEntry poll) {}

    private final Books books;

    public StatusQueries(Books books) {
        this.books = books;
    }

    public Status status() {
        var clusters = new TreeMap<String, List<Part>>();
        String detail = null;
        for (int partition = 0; partition < books.partitions().count(); partition++) {
            try {
                parts(partition)
                        .forEach(part -> clusters.computeIfAbsent(part.cluster, name -> new ArrayList<>())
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
        return new Status(detail == null, detail, lines);
    }

    private List<Part> parts(int partition) {
        return books.partitions()
                .read(
                        partition,
                        store -> store.rows(Keys.CLUSTERS).stream()
                                .map(row -> new Part(
                                        row.name(),
                                        partition,
                                        requireNonNull(Standing.find(store, row.name())),
                                        store
                                                .rows(
                                                        Keys.blindIntervals(row.name()),
                                                        null,
                                                        RECENT_BLIND_INTERVALS * Kind.ALL.size())
                                                .stream()
                                                .map(Row::value)
                                                .toList(),
                                        store.samples().get(SampleKeys.poll(row.name()))))
                                .toList());
    }

    private ClusterStatus merge(List<Part> parts) {
        Instant now = books.now();
        List<Standing> standings = parts.stream().map(Part::standing).toList();
        ClusterEntry slowest = standings.stream()
                .map(Standing::entry)
                .min(Comparator.comparing(ClusterEntry::epoch))
                .orElseThrow();
        List<Blind> blind = Blind.merge(parts.stream().flatMap(part -> part.blind.stream()));
        return new ClusterStatus(
                parts.get(0).cluster,
                parts.size() == books.partitions().count() && standings.stream().allMatch(Standing::isSynced),
                standings.stream().allMatch(standing -> standing.entry().isRetired()),
                standings.stream()
                        .map(standing -> standing.freshness(now, null))
                        .reduce(Freshness::and)
                        .orElseThrow(),
                slowest.epoch(),
                slowest.source(),
                slowest.clockSkewSeconds(),
                kinds(standings, now),
                metrics(parts, now),
                standings.stream()
                        .mapToLong(standing -> standing.tally().unreadable())
                        .sum(),
                standings.stream()
                        .mapToLong(standing -> standing.tally().inferredDeletions())
                        .sum(),
                blind.subList(Math.max(0, blind.size() - RECENT_BLIND_INTERVALS), blind.size()),
                parts.stream()
                        .map(part -> new PartitionLine(
                                part.partition,
                                part.standing.tally().offset(),
                                part.standing.tally().clock(),
                                part.standing.isSynced()))
                        .toList());
    }

    private static @Nullable MetricsLine metrics(List<Part> parts, Instant now) {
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
                        poll.sampledPods()))
                .orElse(null);
    }

    private static List<KindLine> kinds(List<Standing> standings, Instant now) {
        var lines = new TreeMap<GroupKind, KindLine>();
        for (Standing standing : standings) {
            standing.entry().kinds().forEach((kind, reported) -> {
                KindStatus status = standing.isSilent(now) && reported.equals(KindStatus.LIVE)
                        ? KindStatus.stale(
                                KindStatus.Reason.SILENT, standing.tally().clock())
                        : reported;
                lines.merge(
                        kind,
                        new KindLine(kind, status, standing.tally().objects().getOrDefault(kind, 0L)),
                        (one, other) -> new KindLine(
                                kind, one.status.isStale() ? one.status : other.status, one.objects + other.objects));
            });
        }
        return List.copyOf(lines.values());
    }
}
