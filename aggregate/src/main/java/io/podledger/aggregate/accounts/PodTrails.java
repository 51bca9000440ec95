package io.podledger.aggregate.accounts;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.PodTrail;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.account.TeamRef;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Figures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where each pod has an account, notes which events moved it, and who named its team. It must follow {@link Accounts}. */
public final class PodTrails implements Projection {
    @Override
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {
        if (!namespace.cluster.config.pods()) {
            return;
        }
        for (Delta delta : deltas) {
            if (delta instanceof Delta.Change change
                    && change.pod() != null
                    && !change.figures().equals(Figures.NONE)) {
                // What is taken off says nothing new of its team, and its application may have gone with it.
                note(
                        namespace,
                        change.pod().uid(),
                        change.figures().hasNegative()
                                ? null
                                : sourceOf(namespace, change.application(), change.team()));
            } else if (delta instanceof Delta.Backdated late && late.pod() != null) {
                note(
                        namespace,
                        late.pod().uid(),
                        late.figures().hasNegative() ? null : sourceOf(namespace, late.application(), late.team()));
            } else if (delta instanceof Delta.Reassigned moved) {
                String source = sourceOf(namespace, moved.application(), new TeamRef(moved.to(), true, true));
                String application = StoreKeys.nameOf(moved.application());
                namespace
                        .cluster
                        .commit
                        .rows(
                                StoreKeys.accounts(namespace.cluster.name, Subject.Type.POD)
                                        .under(namespace.name.namespace())
                                        .under(application),
                                null,
                                Integer.MAX_VALUE,
                                account -> !account.isEmptySince(moved.at()))
                        .stream()
                        .map(row -> new Subject(
                                Subject.Type.POD, namespace.name.namespace(), application + "/" + row.name()))
                        .filter(pod -> pod.payer() != null && pod.payer().inherited())
                        .forEach(pod -> note(namespace, pod.podUid(), source));
            }
        }
    }

    private static void note(NamespaceState namespace, String uid, @Nullable String source) {
        Key<PodTrail> key = StoreKeys.podTrail(namespace.name, uid);
        namespace.cluster.commit.put(
                key,
                requireNonNullElse(namespace.cluster.commit.get(key), PodTrail.NONE)
                        .with(namespace.cluster.position().offset(), source));
    }

    private static @Nullable String sourceOf(NamespaceState namespace, AppRef application, TeamRef team) {
        if (team.name() == null || !team.inherited()) {
            return team.name() == null ? null : "pod";
        }
        AppRef namer = team.itemized() ? namespace.application(application).namerOfItsTeam() : null;
        return namer == null ? "namespace" : namer.kind() + "/" + namer.name();
    }
}
