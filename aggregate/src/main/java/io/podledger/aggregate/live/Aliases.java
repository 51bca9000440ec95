package io.podledger.aggregate.live;

import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import java.util.List;

/** Some pods know only another name for their application. They go by that name until an object says whose it is. */
final class Aliases {
    private Aliases() {}

    static Holding resolved(NamespaceState namespace, Holding pod) {
        AppRef meant = namespace.cluster.commit.get(StoreKeys.alias(namespace.name, pod.application()));
        return meant == null
                ? pod
                : new Holding(
                        meant,
                        pod.parent(),
                        null,
                        pod.held(),
                        pod.placed(),
                        pod.releasedAfter(),
                        pod.podClass(),
                        pod.roundedUp(),
                        pod.nodeClass(),
                        pod.billed());
    }

    static List<AppRef> of(ApplicationState application) {
        return application.profile == null ? List.of() : application.profile.aliases();
    }

    static void set(NamespaceState namespace, ApplicationState application, List<AppRef> aliases) {
        if (aliases.equals(of(application))) {
            return;
        }
        Commit store = namespace.cluster.commit;
        for (AppRef former : of(application)) {
            if (application.name.equals(store.get(StoreKeys.alias(namespace.name, former)))) {
                store.delete(StoreKeys.alias(namespace.name, former));
            }
        }
        aliases.forEach(alias -> store.put(StoreKeys.alias(namespace.name, alias), application.name));
        application.describe(profile -> profile.alsoKnownAs(aliases));
    }

    /** The pods that go by one of those names. Pods are stored by their own, so this looks through the namespace's. */
    static List<KubeObject> podsUnder(NamespaceState namespace, List<AppRef> aliases) {
        if (aliases.stream().noneMatch(alias -> namespace.application(alias).exists())) {
            return List.of();
        }
        return namespace
                .cluster
                .commit
                .rows(
                        StoreKeys.objects(namespace.name.cluster(), GroupKind.POD)
                                .under(namespace.name.namespace()),
                        null,
                        Integer.MAX_VALUE,
                        pod -> pod.holding() != null
                                && aliases.contains(pod.holding().application()))
                .stream()
                .map(row -> row.value().object())
                .filter(pod -> Kinds.contributionOf(pod).provisional())
                .toList();
    }
}
