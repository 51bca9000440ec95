package io.podledger.aggregate.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.ledger.Balance;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.model.AppRef;
import io.podledger.model.event.Source;
import io.podledger.model.internal.Correction;
import io.podledger.model.internal.Internal;
import io.podledger.model.output.Consumption;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was consumed in a window.
 *
 * @param partial less is known than was asked for; {@code notes} says what
 * @param coverage what the figures cover, by cluster
 * @param blindTotal the part of the total that falls in blind intervals
 */
public record Report(
        @JsonUnwrapped Span window,
        Balance.Basis basis,
        GroupBy groupBy,
        Span.@Nullable Step step,
        String zone,
        boolean partial,
        List<String> notes,
        List<Coverage> coverage,
        List<Item> items,
        Consumption total,
        Consumption blindTotal,
        @Internal @Nullable BigDecimal blindShare) {
    public Report(
            Span window,
            Balance.Basis basis,
            GroupBy groupBy,
            Span.@Nullable Step step,
            String zone,
            boolean partial,
            List<String> notes,
            List<Coverage> coverage,
            List<Item> items,
            Consumption total,
            Consumption blindTotal) {
        this(window, basis, groupBy, step, zone, partial, notes, coverage, items, total, blindTotal, null);
    }

    public enum GroupBy {
        CLUSTER,
        NAMESPACE,
        APPLICATION,
        PARENT,
        TEAM,
        POD,
        /** Each top-level application, with all its descendants. */
        @Internal
        TREE
    }

    /** With no end, the window goes up to what is known. With no cluster, it takes all. */
    public record Request(
            @Nullable String cluster,
            @Nullable String namespace,
            Instant since,
            @Nullable Instant until,
            Span.@Nullable Step step,
            ZoneId zone,
            GroupBy groupBy,
            Balance.Basis basis) {}

    public record Coverage(
            String cluster,
            Source.Origin origin,
            @JsonUnwrapped Span span,
            List<Blind> blindIntervals,

            @Internal @JsonInclude(JsonInclude.Include.NON_EMPTY)
            List<Correction> corrections) {
        public Coverage(String cluster, Source.Origin origin, Span span, List<Blind> blindIntervals) {
            this(cluster, origin, span, blindIntervals, List.of());
        }
    }

    /**
     * Whose a row is. A team's row spans clusters and namespaces.
     *
     * @param unattributed the row for what has no team, or no parent
     */
    public record Owner(
            @Nullable String cluster,
            @Nullable String namespace,
            @Nullable String team,
            @Nullable String group,
            @Nullable String kind,
            @Nullable String name,
            @Nullable String pod,
            @Nullable String uid,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unattributed) {
        static final Comparator<Owner> ORDER = Comparator.comparing(Owner::unattributed)
                .thenComparing(owner -> String.valueOf(owner.cluster))
                .thenComparing(owner -> String.valueOf(owner.namespace))
                .thenComparing(owner -> String.valueOf(owner.team))
                .thenComparing(owner -> String.valueOf(owner.application()))
                .thenComparing(owner -> String.valueOf(owner.pod))
                .thenComparing(owner -> String.valueOf(owner.uid));

        static Owner of(String cluster, @Nullable String namespace, boolean unattributed) {
            return new Owner(cluster, namespace, null, null, null, null, null, null, unattributed);
        }

        static Owner ofTeam(@Nullable String team) {
            return new Owner(null, null, team, null, null, null, null, null, team == null);
        }

        /** An application, a parent or a pod. */
        static Owner of(String cluster, Subject subject) {
            AppRef named = subject.application();
            boolean pod = subject.type() == Subject.Type.POD;
            return new Owner(
                    cluster,
                    subject.namespace(),
                    null,
                    named.group(),
                    named.kind(),
                    named.name(),
                    pod ? subject.podName() : null,
                    pod ? subject.podUid() : null,
                    false);
        }

        public @Nullable AppRef application() {
            return group == null || kind == null || name == null ? null : new AppRef(group, kind, name);
        }
    }

    public record Item(
            @JsonUnwrapped Span span,
            @JsonUnwrapped Owner owner,
            @JsonUnwrapped Consumption consumption,
            @Internal @Nullable BigDecimal blindShare) {
        public Item(Span span, Owner owner, Consumption consumption) {
            this(span, owner, consumption, null);
        }
    }
}
