package io.podledger.history.past;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.table.PartitionCoverage;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Instants;
import io.podledger.model.event.Source;
import io.podledger.model.output.Correction;
import io.podledger.model.span.LabelChange;
import io.podledger.model.span.Upgraded;
import io.podledger.model.span.WatchScope;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the history covers of one cluster, on the partitions that a question is about. */
public record ClusterPast(String cluster, List<PartitionCoverage> parts, Viewer viewer) {

    public Source source() {
        return parts.get(0).coverage().source();
    }

    /** A retired cluster holds nothing from then on, so that is known too. */
    public TimeRange known() {
        return parts.stream().map(this::known).reduce(TimeRange::within).orElseThrow();
    }

    private TimeRange known(PartitionCoverage part) {
        Instant asOf = part.watermark().asOf();
        return new TimeRange(
                Instants.later(
                        requireNonNull(part.coverage().opened()),
                        Instants.later(part.watermark().horizon(), part.wholeSince())),
                part.coverage().watches().retired() ? Instants.later(asOf, viewer.now()) : asOf);
    }

    /** No news that is yet to come changes what is before this. */
    public Instant finalUntil() {
        return parts.stream()
                .map(part -> part.coverage().watches().retired()
                        ? known(part).until()
                        : part.watermark().finalUntil())
                .reduce(Instants::earlier)
                .orElseThrow();
    }

    /** When its first sync closed. */
    public Instant opened() {
        return latest(part -> requireNonNull(part.coverage().opened()));
    }

    /** Why nothing can be said of a time before what is known. */
    public String whyNotBefore() {
        Instant since = known().since();
        if (since.equals(opened())) {
            return "the records of cluster " + cluster + " begin at " + since;
        }
        return since.equals(latest(part -> part.watermark().horizon()))
                ? "the history of cluster " + cluster + " is kept back to " + since
                        + "; `podledger replay` can recompute what is older"
                : "the topic of spans has lost what cluster " + cluster + " had before " + since
                        + "; `podledger rebuild` can recompute it";
    }

    public String whyNotAfter() {
        return "cluster " + cluster + " is known only up to " + known().until();
    }

    public void requireKnown(Instant time) {
        TimeRange known = known();
        if (time.isBefore(known.since())) {
            throw Failure.outOfRange(whyNotBefore());
        } else if (time.isAfter(known.until())) {
            throw Failure.outOfRange(whyNotAfter());
        }
    }

    public Freshness freshness(@Nullable String namespace) {
        return parts.stream()
                .map(part -> Freshness.of(
                        cluster,
                        part.coverage().watches(),
                        source().origin(),
                        part.watermark().asOf(),
                        viewer,
                        namespace))
                .reduce(Freshness::and)
                .orElseThrow();
    }

    /** Why part of a range is not known for a namespace; or, with none, why it is not the same namespaces throughout. */
    public Optional<String> whyUnwatched(@Nullable String namespace, TimeRange range) {
        Optional<List<String>> only = viewer.grant().onlyNamespaces(cluster);
        if (namespace == null && only.isPresent()) {
            return only.get().stream()
                    .flatMap(one -> whyUnwatched(one, range).stream())
                    .findFirst();
        }
        for (PartitionCoverage part : parts) {
            List<WatchScope> scopes = part.coverage().scopes();
            for (int i = 0; i < scopes.size(); i++) {
                Instant since = scopes.get(i).since();
                TimeRange then = new TimeRange(
                                since, i + 1 < scopes.size() ? scopes.get(i + 1).since() : Instant.MAX)
                        .within(range);
                if (!then.isEmpty() && namespace == null && since.isAfter(range.since())) {
                    return Optional.of("the namespaces watched in cluster " + cluster + " changed at " + since);
                } else if (!then.isEmpty()
                        && namespace != null
                        && !scopes.get(i).includes(namespace)) {
                    return Optional.of("namespace " + namespace + " was not watched at " + then.since());
                }
            }
        }
        return Optional.empty();
    }

    /** Whether ingest watched every namespace throughout. */
    public boolean watchedAll(TimeRange range) {
        return whyUnwatched(null, range).isEmpty()
                && parts.get(0).coverage().scopes().stream()
                        .filter(scope -> !scope.since().isAfter(range.since()))
                        .reduce((earlier, later) -> later)
                        .map(scope -> scope.namespaces() == null)
                        .orElse(source().namespaces() == null);
    }

    /** Why nodes, or a kind of claim, are missing from some of the time from then on. */
    public Optional<String> whyUnfollowed(GroupKind kind, Instant from) {
        Instant since = latest(part -> part.coverage().followedSince().getOrDefault(kind, Instant.MAX));
        String what = kind.kind() + "s of cluster " + cluster;
        return since.equals(Instant.MAX)
                ? Optional.of("the " + what + " are not followed")
                : since.isAfter(from)
                        ? Optional.of("the " + what + " were not followed before " + since)
                        : Optional.empty();
    }

    /** What an earlier release did not keep. */
    public Upgraded upgraded() {
        Function<Function<Upgraded, Instant>, Instant> latest = time ->
                latest(part -> time.apply(requireNonNullElse(part.coverage().upgraded(), Upgraded.NEVER)));
        return new Upgraded(
                latest.apply(Upgraded::at), latest.apply(Upgraded::sumsUntil), latest.apply(Upgraded::teamsSince));
    }

    public List<LabelChange> labelChanges() {
        return parts.get(0).coverage().labelChanges();
    }

    /** Cut to the range, and with the intervals that are still open. */
    public BlindTime blind(TimeRange range, Predicate<GroupKind> kinds) {
        return BlindTime.of(blindIntervals(range, kinds));
    }

    List<BlindInterval> blindIntervals(TimeRange range, Predicate<GroupKind> kinds) {
        return parts.stream()
                .flatMap(part ->
                        BlindTime.within(
                                range,
                                kinds,
                                List.copyOf(part.blind()),
                                part.coverage().watches())
                                .stream())
                .toList();
    }

    /** Those that bear on a range of one namespace, or of any that may be seen, the earliest first. */
    public List<Correction> corrections(@Nullable String namespace, TimeRange range) {
        return parts.stream()
                .flatMap(part -> part.corrections().stream())
                .filter(correction -> !new TimeRange(correction.since(), correction.until())
                        .within(range)
                        .isEmpty())
                .filter(correction -> correction.namespace() == null
                        || (namespace == null
                                ? viewer.grant().sees(cluster, correction.namespace())
                                : namespace.equals(correction.namespace())))
                .distinct()
                .sorted(Comparator.comparing(Correction::at).thenComparing(Correction::toString))
                .toList();
    }

    private Instant latest(Function<PartitionCoverage, Instant> time) {
        return parts.stream().map(time).reduce(Instants::later).orElseThrow();
    }
}
