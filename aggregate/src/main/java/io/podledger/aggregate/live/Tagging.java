package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.event.Source;
import io.podledger.model.facts.Meta;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.TreeMap;

/** Works out the team, the labels and the top-level application that each application shows, and who pays for it, and hands changes down. */
public final class Tagging {
    private Tagging() {}

    /** What an object's own labels say. */
    public static Tags statedBy(Meta meta, ClusterState cluster) {
        Source source = cluster.entry().source();
        String team = Tags.teamIn(meta.labels(), requireNonNullElse(cluster.config.teamLabel(), source.teamLabel()));
        if (source.keptLabels().isEmpty()) {
            return Tags.of(team, Map.of());
        }
        var kept = new TreeMap<String, String>();
        source.keptLabels().forEach(key -> meta.label(key).ifPresent(value -> kept.put(key, value)));
        return Tags.of(team, kept.isEmpty() ? Map.of() : kept);
    }

    /** For those that the event has changed, and their descendants. */
    static void settle(ChangeSet changes) {
        NamespaceState namespace = changes.namespace;
        for (ApplicationState application : changes.changed()) {
            // A schedule keeps no list of its runs.
            if (Kinds.has(application.name.groupKind(), Trait.SCHEDULE)) {
                ApplicationEntry before = changes.before(application);
                ApplicationEntry.Defined was = before == null ? null : before.defined();
                namespace.retagDue |= application.profile != null
                        && !application
                                .statedTags()
                                .equals(was == null ? Tags.NONE : Tags.of(was.team(), was.labels()));
            }
        }
        var due = new ArrayDeque<>(changes.changed());
        while (!due.isEmpty()) {
            ApplicationState application = due.remove();
            Profile was = application.profile;
            Profile is = was == null || !application.exists() ? null : shown(namespace, application, was);
            if (is != null && !is.equals(was)) {
                changes.changing(application.name).profile = is;
                if (application.branch.children() > 0) {
                    namespace
                            .cluster
                            .commit
                            .rows(StoreKeys.children(namespace.name, application.name))
                            .forEach(child -> due.add(namespace.application(child.value())));
                }
            }
        }
    }

    /** In a change set of its own: a scan has an application only once the event that made it is closed. */
    static void retagAll(ChangeSet changes) {
        NamespaceState namespace = changes.namespace;
        for (Row<ApplicationEntry> row : namespace.cluster.commit.rows(
                StoreKeys.applications(namespace.name.cluster()).under(namespace.name.namespace()))) {
            check(changes, namespace.application(row.value().application()));
        }
    }

    /** Enters it among the changed if it shows what it should not. */
    static void check(ChangeSet changes, ApplicationState application) {
        Profile was = application.profile;
        if (was != null && !shown(changes.namespace, application, was).equals(was)) {
            changes.changing(application.name);
        }
    }

    private static Profile shown(NamespaceState namespace, ApplicationState application, Profile profile) {
        Tags tags = Tags.NONE;
        String payer = null;
        for (ApplicationState next : application.lineage()) {
            tags = tags.orElse(next.statedTags());
            payer = payer != null || next.profile == null ? payer : next.profile.ownTeam();
        }
        ApplicationState top = application.topLevel();
        return profile.shownAs(
                tags.orElse(Tags.of(namespace.team(), Map.of())),
                top.equals(application) ? null : top.name,
                payer == null ? namespace.team() : payer);
    }
}
