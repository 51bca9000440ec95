package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whose an application's spans are now, unless their own labels say otherwise.
 *
 * @param lineage the application and those in whose trees it is, from the bottom up
 * @param labels those that their objects have
 */
public record Ownership(
        List<Span.Parent> lineage,
        @Nullable AppRef parent,
        @Nullable String team,
        @Nullable String teamFrom,
        Map<String, String> labels,
        @Nullable String queue) {

    public static Ownership of(ApplicationState application) {
        var lineage = new ArrayList<Span.Parent>(1);
        String team = null;
        String teamFrom = null;
        String queue = null;
        Tags tags = Tags.NONE;
        for (ApplicationState next : application.lineage()) {
            if (lineage.isEmpty() || !Kinds.has(next.name.groupKind(), Trait.SCHEDULE)) {
                lineage.add(new Span.Parent(next.name, next.uid()));
            }
            if (team == null && next.profile != null && next.profile.ownTeam() != null) {
                team = next.profile.ownTeam();
                teamFrom = nameOf(next.name);
            }
            ApplicationEntry.Defined defined = next.defined();
            if (defined != null) {
                queue = queue == null ? defined.queue() : queue;
                tags = tags.orElse(Tags.of(null, defined.labels()));
            }
        }
        String inherited = application.namespace().team();
        return new Ownership(
                List.copyOf(new LinkedHashSet<>(lineage)),
                application.parent(),
                team == null ? inherited : team,
                team == null && inherited != null ? Span.FROM_NAMESPACE : teamFrom,
                tags.labels(),
                queue);
    }

    /** As a span says where its team is from. */
    public static String nameOf(AppRef application) {
        return application.kind() + "/" + application.name();
    }

    /** Whether an event has changed any of that. Its descendants' spans follow with its own. */
    static boolean differs(ApplicationEntry was, ApplicationState is) {
        ApplicationEntry.Defined before = was.defined();
        ApplicationEntry.Defined now = is.defined();
        Profile earlier = requireNonNullElse(was.profile(), Profile.NEW);
        Profile profile = requireNonNullElse(is.profile, Profile.NEW);
        return !Objects.equals(was.incarnation(), is.incarnation)
                || !Objects.equals(was.parent(), is.parent())
                || !Objects.equals(earlier.payer(), profile.payer())
                || !Objects.equals(earlier.topLevel(), profile.topLevel())
                || (earlier.fromMembers().equals(profile.fromMembers())
                        && !earlier.tags().equals(profile.tags()))
                || (before != null
                        && now != null
                        && !(Objects.equals(before.queue(), now.queue())
                                && before.labels().equals(now.labels())));
    }

    /** Gives it to a span whose own object has that team, and those labels. */
    public void give(SpanDraft span, @Nullable String ownTeam, Map<String, String> ownLabels) {
        span.application = lineage.get(0).application();
        span.run = lineage.get(0).run();
        span.parents = lineage.size() == 1 ? List.of() : lineage.subList(1, lineage.size());
        span.parent = parent;
        span.team = ownTeam == null ? team : ownTeam;
        span.teamFrom = ownTeam == null ? teamFrom : Span.FROM_POD;
        span.labels = Tags.of(null, ownLabels).orElse(Tags.of(null, labels)).labels();
        span.queue = queue;
    }
}
