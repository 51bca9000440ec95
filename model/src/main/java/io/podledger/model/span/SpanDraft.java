package io.podledger.model.span;

import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link Span} that is being made or changed. */
public final class SpanDraft {
    public Span.Type type;
    private final String cluster;
    private final String namespace;
    public @Nullable String name;
    public @Nullable String uid;
    public Instant createdAt;
    public @Nullable AppRef application;
    public @Nullable String run;
    public List<Span.Parent> parents = List.of();
    public @Nullable AppRef parent;
    public @Nullable String team;
    public @Nullable String teamFrom;
    public Map<String, String> labels = Map.of();
    public @Nullable String queue;
    public @Nullable String nodeClass;
    public Amount amount;
    public Instant since;
    public @Nullable Instant placedAt;
    public @Nullable Instant until;
    public Span.@Nullable Evidence sinceBy;
    public Span.@Nullable Evidence placedAtBy;
    public Span.@Nullable Evidence untilBy;
    public @Nullable QuotaState quota;
    public @Nullable Long sinceOffset;
    public @Nullable Long placedAtOffset;
    public @Nullable Long untilOffset;

    public SpanDraft(Span.Type type, NamespaceKey namespace, Amount amount, Instant since) {
        this.type = type;
        this.cluster = namespace.cluster();
        this.namespace = namespace.namespace();
        this.amount = amount;
        this.since = since;
        this.createdAt = since;
    }

    SpanDraft(Span span) {
        type = span.type();
        cluster = span.cluster();
        namespace = span.namespace();
        name = span.name();
        uid = span.uid();
        createdAt = span.createdAt();
        application = span.application();
        run = span.run();
        parents = span.parents();
        parent = span.parent();
        team = span.team();
        teamFrom = span.teamFrom();
        labels = span.labels();
        queue = span.queue();
        nodeClass = span.nodeClass();
        amount = span.amount();
        since = span.since();
        placedAt = span.placedAt();
        until = span.until();
        sinceBy = span.sinceBy();
        placedAtBy = span.placedAtBy();
        untilBy = span.untilBy();
        quota = span.quota();
        sinceOffset = span.sinceOffset();
        placedAtOffset = span.placedAtOffset();
        untilOffset = span.untilOffset();
    }

    /** No earlier than it began. It was not placed if that came later. */
    public void end(Instant at, Span.@Nullable Evidence by) {
        until = Instants.later(at, since);
        untilBy = by;
        untilOffset = null;
        if (placedAt != null && !placedAt.isBefore(until)) {
            placedAt = null;
            placedAtBy = null;
            placedAtOffset = null;
            nodeClass = null;
        }
    }

    public Span build() {
        return new Span(
                type,
                cluster,
                namespace,
                name,
                uid,
                createdAt,
                application,
                run,
                parents,
                parent,
                team,
                teamFrom,
                labels,
                queue,
                nodeClass,
                amount,
                since,
                placedAt,
                until,
                sinceBy,
                placedAtBy,
                untilBy,
                quota,
                sinceOffset,
                placedAtOffset,
                untilOffset);
    }
}
