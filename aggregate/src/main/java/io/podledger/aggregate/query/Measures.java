package io.podledger.aggregate.query;

import io.podledger.aggregate.internal.books.Descendants;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.ObjectEntry;
import io.podledger.aggregate.measure.NamespaceUse;
import io.podledger.aggregate.measure.PodTrack;
import io.podledger.aggregate.measure.PollEntry;
import io.podledger.aggregate.measure.SampleKeys;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.ApplicationRecord;
import io.podledger.model.sample.PodSample;
import io.podledger.model.sample.Sampling;
import io.podledger.model.sample.Use;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins one cluster's latest samples to the books. A sample counts until it expires, or a later poll lacks it. */
final class Measures {
    private final Replica replica;
    private final String cluster;
    private final Instant now;
    private final Instant notBefore;

    /** A look-up that finds nothing is the dearest kind, and without metrics all would be so. */
    private final boolean sampled;

    Measures(Replica replica, String cluster, Instant now) {
        this.replica = replica;
        this.cluster = cluster;
        this.now = now;
        PollEntry poll = replica.samples().get(SampleKeys.poll(cluster));
        this.sampled = poll == null
                || poll.last().sampledPods() > 0
                || poll.last().state() == Sampling.State.LIVE
                || poll.last().state() == Sampling.State.UNREACHABLE;
        Instant expired = now.minus(PodSample.LIFETIME);
        this.notBefore = poll == null || poll.wholeAt().isBefore(expired) ? expired : poll.wholeAt();
    }

    UsageQueries.Stored namespace(String name, NamespaceEntry entry) {
        NamespaceUse stored = !sampled || entry.figures().held().isEmpty()
                ? null
                : replica.samples().get(SampleKeys.namespaces(cluster).key(name));
        NamespaceUse.Polled whole = stored == null ? null : stored.whole();
        return new UsageQueries.Stored(
                name, entry, whole == null || whole.at().isBefore(notBefore) ? null : whole.use());
    }

    Measured<ApplicationRecord> application(ApplicationRecord record) {
        return new Measured<>(record, shown(useOf(record)));
    }

    /** A parent's is that of its whole tree. */
    Optional<Use> useOf(ApplicationRecord record) {
        var name = new AppRef(record.group(), record.kind(), record.name());
        var namespace = new NamespaceKey(cluster, record.namespace());
        ApplicationRecord.Description described = record.description();
        Set<AppRef> members = described != null && described.tree() != null
                ? Descendants.of(replica, namespace, name)
                : record.figures().held().isEmpty() ? Set.of() : Set.of(name);
        return members.stream()
                .flatMap(member -> replica.samples().rows(SampleKeys.pods(namespace, member)).stream())
                .flatMap(row -> current(row.value()).stream())
                .map(Use::of)
                .reduce(Use::plus);
    }

    <T> Measured<T> pod(T view, ObjectEntry entry) {
        return new Measured<>(view, shown(sample(entry).map(Use::of)));
    }

    Optional<PodSample> sample(ObjectEntry pod) {
        Meta meta = pod.object().meta();
        return Optional.ofNullable(pod.holding())
                .filter(holding -> !holding.held().isEmpty())
                .map(holding -> replica.samples()
                        .get(SampleKeys.pods(new NamespaceKey(cluster, meta.namespace()), holding.application())
                                .key(meta.name())))
                .filter(track -> track.uid().equals(meta.uid()))
                .flatMap(this::current);
    }

    private Optional<PodSample> current(PodTrack track) {
        return Optional.ofNullable(track.sample())
                .filter(sample -> !track.polledAt().isBefore(notBefore) && !sample.hasExpired(now));
    }

    private Use.@Nullable Shown shown(Optional<Use> use) {
        return use.map(sum -> sum.shownAt(now)).orElse(null);
    }
}
