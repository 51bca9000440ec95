package io.podledger.model.span;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.Schema;
import io.podledger.model.Stored;
import io.podledger.model.Versioned;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A value of the {@code spans} topic: one thing held the same amount for the same payer. The last record of an id wins.
 *
 * @param name of the pod, claim, node or quota; absent where the thing is the application itself
 * @param createdAt of the thing, by Kubernetes; or else when it was first seen
 * @param run the UID of the application's own object, where that is known
 * @param parents those in whose trees the application is, from the bottom up
 * @param parent the first of those, or else its schedule
 * @param teamFrom {@link #FROM_POD}, {@link #FROM_NAMESPACE}, or the application that names the team
 * @param until absent while it lasts
 * @param sinceBy this and the next two are absent for a time that was observed
 * @param sinceOffset this and the next two are of the events that told of those times; absent where the span was only cut
 */
@Stored("""
    type cluster namespace name uid createdAt application run parents parent team teamFrom labels queue nodeClass amount
    since placedAt until sinceBy placedAtBy untilBy quota sinceOffset placedAtOffset untilOffset""")
@Schema(1)
@JsonPropertyOrder({"type", "schema"})
public record Span(
        Type type,
        String cluster,
        String namespace,
        @Nullable String name,
        @Nullable String uid,
        Instant createdAt,
        @Nullable AppRef application,
        @Nullable String run,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Parent> parents,
        @Nullable AppRef parent,
        @Nullable String team,
        @Nullable String teamFrom,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> labels,
        @Nullable String queue,
        @Nullable String nodeClass,
        Amount amount,
        Instant since,
        @Nullable Instant placedAt,
        @Nullable Instant until,
        @Nullable Evidence sinceBy,
        @Nullable Evidence placedAtBy,
        @Nullable Evidence untilBy,
        @Nullable QuotaState quota,
        @Nullable Long sinceOffset,
        @Nullable Long placedAtOffset,
        @Nullable Long untilOffset)
        implements Versioned {

    public static final String FROM_POD = "pod";
    public static final String FROM_NAMESPACE = "namespace";

    /** In the amount of a span of use: how many pods were sampled on average, in thousandths. */
    public static final String SAMPLED = "sampled.millipods";

    public enum Type {
        POD,
        CLAIM,
        /** What pods and claims held together, where a release before 0.3.0 kept no more. */
        SUM,
        /** What an application had yet to create. */
        UNSTARTED,
        /** What it declared, beyond what its descendants committed. */
        DECLARED,
        /** All that a parent declared. */
        ASKED,
        /** One run of a schedule. */
        RECURRING,
        /** What a node offered. */
        NODE,
        /** A quota's limits. */
        QUOTA,
        /** The mean of what an application's pods were measured to use. It is in no other figure. */
        USED;

        private final String text = name().toLowerCase(Locale.ROOT);

        public boolean holds() {
            return this == POD || this == CLAIM || this == SUM;
        }

        public String text() {
            return text;
        }

        /** What such a span adds to the five figures. A node counts as placed. */
        public Figures figuresOf(Amount amount, boolean placed) {
            Amount none = Amount.NONE;
            return switch (this) {
                case POD, CLAIM, SUM -> {
                    Amount counted = Billed.counted(amount);
                    yield Figures.ofPods(counted, placed ? counted : none);
                }
                case UNSTARTED -> new Figures(none, none, none, amount, none);
                case DECLARED -> new Figures(none, none, amount, none, none);
                case RECURRING -> new Figures(none, none, none, none, amount);
                case NODE -> new Figures(none, amount, none, none, none);
                case ASKED, QUOTA, USED -> Figures.NONE;
            };
        }
    }

    /** Where a time is from, if its change was not seen as it happened. */
    public enum Evidence {
        KUBERNETES,
        /** The thing had gone by then, and nothing says when. */
        GUESSED
    }

    /** An application above the span's own, and the UID of its object where that is known. */
    @Stored("application run")
    public record Parent(AppRef application, @Nullable String run) {}

    /** Its key on the topic. */
    public String id() {
        return cluster + "/" + namespace + "/" + type.text() + "/" + thing() + "/" + since.toEpochMilli();
    }

    /** What tells it from the other things of its type in its namespace. */
    public String thing() {
        return uid != null ? uid : application != null ? application.toString() : requireNonNull(name);
    }

    /** The application and its parents, from the bottom up. */
    public List<Parent> lineage() {
        var lineage = new ArrayList<Parent>(parents.size() + 1);
        if (application != null) {
            lineage.add(new Parent(application, run));
            lineage.addAll(parents);
        }
        return lineage;
    }

    public boolean isOpen() {
        return until == null;
    }

    public Instant untilOr(Instant open) {
        return requireNonNullElse(until, open);
    }

    public Span with(Consumer<SpanDraft> change) {
        var draft = new SpanDraft(this);
        change.accept(draft);
        return draft.build();
    }

    /** The part of it from a time on, which has no length if it had ended by then. */
    public Span from(Instant time) {
        return !time.isAfter(since)
                ? this
                : with(draft -> {
                    draft.since = Instants.earlier(time, untilOr(time));
                    draft.sinceBy = null;
                    draft.sinceOffset = null;
                    if (placedAt != null && placedAt.isBefore(draft.since)) {
                        draft.placedAt = draft.since;
                        draft.placedAtBy = null;
                        draft.placedAtOffset = null;
                    }
                });
    }

    /** The part of it before a time, which has no length if it had not begun by then. */
    public Span before(Instant time) {
        return until != null && !until.isAfter(time) ? this : with(draft -> draft.end(time, null));
    }

    /** As it is published: cut at each midnight in UTC once it has ended, and not at all if it has no length. */
    public List<Span> byDay() {
        if (until == null || isWithinADay()) {
            return List.of(this);
        }
        var days = new ArrayList<Span>();
        for (Instant start = since; start.isBefore(until); start = Instants.nextMidnight(start)) {
            days.add(from(start).before(Instants.nextMidnight(start)));
        }
        return days;
    }

    /** Or it is open. */
    public boolean isWithinADay() {
        return until == null || (since.isBefore(until) && !until.isAfter(Instants.nextMidnight(since)));
    }
}
