package io.podledger.aggregate.admission;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Namespaces;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.RefusalReview;
import io.podledger.aggregate.store.entry.Watch;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.AppRef;
import io.podledger.model.event.Event;
import io.podledger.model.output.Refused;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps, for a namespace with quotas, which applications are refused their pods. That sizes each that lacks some, so it is
 * done at heartbeats, by when most that lacked a pod have it.
 */
public final class RefusalReviews implements Projection {
    private final Namespaces namespaces;
    private final ClusterState cluster;

    /** The last that was due. Starting after it skips the store's tombstones of all before. */
    private @Nullable String reviewed;

    public RefusalReviews(Namespaces namespaces) {
        this.namespaces = namespaces;
        this.cluster = namespaces.cluster;
    }

    @Override
    public void apply(NamespaceState state, @Nullable NamespaceEntry before, List<Delta> deltas) {
        RefusalReview last = state.review;
        if (!state.hasObjects() || (last == null && state.quotas().isEmpty())) {
            return;
        }
        boolean newlyLimited = before == null || before.quotas().isEmpty();
        List<AppRef> lacking = lackingPods(deltas);
        if (last == null && !newlyLimited && lacking.isEmpty()) {
            return;
        }
        RefusalReview review = last == null
                ? new RefusalReview(true, null, newlyLimited ? null : List.of())
                : new RefusalReview(true, last.refused(), last.suspects());
        for (AppRef application : lacking) {
            review = review.alsoSuspecting(application);
        }
        state.review = review;
        if (!review.equals(last)) {
            cluster.commit.changed(state);
        }
        if (last == null || !last.due()) {
            cluster.commit.insert(
                    StoreKeys.dueReviews(cluster.name)
                            .key(StoreKeys.ascending(cluster.sequence()) + "/" + state.name.namespace()),
                    state.name.namespace());
        }
    }

    public void onHeartbeat() {
        if (!cluster.isSynced() || cluster.entry().watches().values().stream().anyMatch(Watch::isReconciling)) {
            return;
        }
        int budget = 4 * Event.SWEEP_STEP;
        for (Iterator<Row<String>> left = cluster.commit
                        .rows(StoreKeys.dueReviews(cluster.name), reviewed, Event.SWEEP_STEP)
                        .iterator();
                budget > 0 && left.hasNext(); ) {
            Row<String> row = left.next();
            reviewed = row.name();
            cluster.commit.delete(StoreKeys.dueReviews(cluster.name).key(row.name()));
            budget -= 1 + review(namespaces.namespace(row.value()));
        }
    }

    /** Returns how many applications it has read. */
    private int review(NamespaceState state) {
        RefusalReview last = state.review;
        if (last == null) {
            return 0;
        }
        StoredAdmissionContext namespace = StoredAdmissionContext.of(state);
        if (last.suspects() != null) {
            namespace.with(last.suspects().stream()
                    .flatMap(name -> Stream.ofNullable(state.application(name).entry()))
                    .map(entry -> new Row<>(StoreKeys.nameOf(entry.application()), entry))
                    .sorted(Comparator.comparing(Row::name))
                    .toList());
        }
        List<? extends AdmissionContext.Member> members = namespace.members();
        List<AppRef> lacking = members.stream()
                .filter(member -> !state.quotas().isEmpty() && member.podsLacking() > 0)
                .map(AdmissionContext.Member::application)
                .toList();
        Refused refused = lacking.isEmpty()
                ? null
                : Refused.of(GuardedCheck.attempt(state, () -> Refusals.in(namespace))
                        .orElse(List.of()));
        state.review = lacking.isEmpty() ? null : new RefusalReview(false, refused, lacking);
        cluster.commit.changed(state);
        if (!Objects.equals(refused, last.refused())) {
            state.restamp();
        }
        return members.size();
    }

    private static List<AppRef> lackingPods(List<Delta> deltas) {
        var lacking = new ArrayList<AppRef>(0);
        for (Delta delta : deltas) {
            ApplicationEntry entry = delta instanceof Delta.Restated restated
                    ? restated.application().entry()
                    : null;
            if (entry != null && entry.podsLacking() > 0) {
                lacking.add(entry.application());
            }
        }
        return lacking;
    }
}
