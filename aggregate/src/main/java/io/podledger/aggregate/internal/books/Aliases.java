package io.podledger.aggregate.internal.books;

import io.podledger.model.GroupKind;
import io.podledger.aggregate.internal.commit.Commit;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.model.AppRef;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.rules.Holding;
import java.util.List;

/** Some pods know only another name for their application. They go by that name until an object says whose it is. */
final class Aliases {
    private Aliases() {}

    static Holding resolved(NamespaceBook book, Holding pod) {
        AppRef meant = book.cluster.commit.get(StoreKeys.alias(book.name, pod.application()));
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
                        pod.nodeClass());
    }

    static List<AppRef> of(ApplicationBook application) {
        return application.profile == null ? List.of() : application.profile.aliases();
    }

    static void set(NamespaceBook book, ApplicationBook application, List<AppRef> aliases) {
        if (aliases.equals(of(application))) {
            return;
        }
        Commit store = book.cluster.commit;
        for (AppRef former : of(application)) {
            if (application.name.equals(store.get(StoreKeys.alias(book.name, former)))) {
                store.delete(StoreKeys.alias(book.name, former));
            }
        }
        aliases.forEach(alias -> store.put(StoreKeys.alias(book.name, alias), application.name));
        application.describe(profile -> profile.alsoKnownAs(aliases));
    }

    /** The pods that go by one of those names. Pods are stored by their own, so this looks through the namespace's. */
    static List<KubeObject> podsUnder(NamespaceBook book, List<AppRef> aliases) {
        if (aliases.stream().noneMatch(alias -> book.application(alias).exists())) {
            return List.of();
        }
        return book
                .cluster
                .commit
                .rows(
                        StoreKeys.objects(book.name.cluster(), GroupKind.POD).under(book.name.namespace()),
                        null,
                        Integer.MAX_VALUE,
                        pod -> pod.holding() != null
                                && aliases.contains(pod.holding().application()))
                .stream()
                .map(row -> row.value().object())
                .filter(pod -> Kinds.meaningOf(pod).provisional())
                .toList();
    }
}
