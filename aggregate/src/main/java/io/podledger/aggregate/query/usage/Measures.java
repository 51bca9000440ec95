package io.podledger.aggregate.query.usage;

import io.podledger.aggregate.advice.NamespaceUse;
import io.podledger.aggregate.advice.PodTrack;
import io.podledger.aggregate.advice.PollEntry;
import io.podledger.aggregate.advice.SampleKeys;
import io.podledger.aggregate.advice.Use;
import io.podledger.aggregate.live.Descendants;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.PodSample;
import io.podledger.model.event.Sampling;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.ApplicationRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins one cluster's latest samples to the books. A sample counts until it expires, or a later poll lacks it. */
public final class Measures {
    private final Replica replica;
    private final String cluster;
    private final Instant now;
    private final Instant notBefore;

    /** A look-up that finds nothing is the dearest kind, and without metrics all would be so. */
    private final boolean sampled;

    public Measures(Replica replica, String cluster, Instant now) {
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
        Use use = whole == null || whole.at().isBefore(notBefore) ? null : whole.use();
        return use != null
                        && use.pods() > entry.figures().held().get(Amount.PODS).longValue()
                ? addedUp(name, entry)
                : new UsageQueries.Stored(name, entry, use);
    }

    /** From the samples of the pods that are still there, as its applications' use is. */
    UsageQueries.Stored addedUp(String name, NamespaceEntry entry) {
        var namespace = new NamespaceKey(cluster, name);
        return new UsageQueries.Stored(
                name,
                entry,
                !sampled
                        ? null
                        : replica.rows(StoreKeys.applications(cluster).under(name)).stream()
                                .flatMap(row -> ownUse(namespace, row.value()))
                                .reduce(Use::plus)
                                .orElse(null));
    }

    /** Only where it has more samples than pods is each looked up. */
    private Stream<Use> ownUse(NamespaceKey namespace, ApplicationEntry application) {
        long held = application.held().get(Amount.PODS).longValue();
        List<PodSample> samples = held == 0
                ? List.of()
                : replica.samples().rows(SampleKeys.pods(namespace, application.application())).stream()
                        .flatMap(row -> current(row.value()).stream())
                        .toList();
        return samples.stream()
                .filter(sample -> samples.size() <= held
                        || Optional.ofNullable(replica.get(StoreKeys.object(namespace, GroupKind.POD, sample.name())))
                                .flatMap(this::sample)
                                .isPresent())
                .map(Use::of);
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
                .flatMap(member -> Stream.ofNullable(replica.get(StoreKeys.application(namespace, member))))
                .flatMap(member -> ownUse(namespace, member))
                .reduce(Use::plus);
    }

    <T> Measured<T> pod(T view, ObjectEntry entry) {
        return new Measured<>(view, shown(sample(entry).map(Use::of)));
    }

    public Optional<PodSample> sample(ObjectEntry pod) {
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
