package io.podledger.kinds.spi;

import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Cause;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.PodClass;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an object adds to its namespace, whatever its kind.
 *
 * @param holding what it holds, and for which application
 * @param definition the application that it defines: its parent, its size and the state of its run
 * @param quota the limits that it sets on its namespace
 * @param supply the room that it gives its cluster
 * @param cause why it, or its run, has failed
 * @param aliases names under which pods of its application may have been put
 * @param provisional its holding's application may be such an alias
 */
public record Contribution(
        @Nullable Holding holding,
        @Nullable Definition definition,
        @Nullable QuotaFacts quota,
        @Nullable Supply supply,
        @Nullable Cause cause,
        List<AppRef> aliases,
        boolean provisional) {
    /** The object is only stored, for queries to read. */
    public static final Contribution NONE = of(null, null, null, null);

    public static Contribution holding(Holding holding, @Nullable Definition definition) {
        return of(holding, definition, null, null);
    }

    public static Contribution defining(Definition definition) {
        return of(null, definition, null, null);
    }

    public static Contribution limiting(QuotaFacts quota) {
        return of(null, null, quota, null);
    }

    public static Contribution supplying(Supply supply) {
        return of(null, null, null, supply);
    }

    private static Contribution of(
            @Nullable Holding holding,
            @Nullable Definition definition,
            @Nullable QuotaFacts quota,
            @Nullable Supply supply) {
        return new Contribution(holding, definition, quota, supply, null, List.of(), false);
    }

    public Contribution failedBy(@Nullable Cause why) {
        return why == null ? this : new Contribution(holding, definition, quota, supply, why, aliases, provisional);
    }

    public Contribution alsoKnownAs(List<AppRef> names) {
        return new Contribution(holding, definition, quota, supply, cause, names, provisional);
    }

    public Contribution provisionally() {
        return new Contribution(holding, definition, quota, supply, cause, aliases, true);
    }

    public Contribution with(Holding other) {
        return with(other, definition);
    }

    /** With the owner and the queue that the object names. */
    public Contribution describedBy(Meta meta) {
        return definition == null ? this : with(holding, definition.describedBy(meta));
    }

    /** A pod that has overstayed its deletion holds nothing. */
    public Contribution at(Instant now) {
        Instant last = holding == null ? null : holding.releasedAfter();
        return holding != null && last != null && now.isAfter(last) ? with(holding.released()) : this;
    }

    /** A pod keeps its class when its node is gone. */
    public Contribution after(@Nullable Holding last) {
        return holding == null
                        || last == null
                        || last.nodeClass() == null
                        || holding.nodeClass() != null
                        || !holding.placed()
                ? this
                : with(holding.placedOn(last.nodeClass()));
    }

    public List<Amount> amounts() {
        Amount held = holding == null ? Amount.NONE : holding.held();
        if (definition == null) {
            return List.of(held);
        }
        Declared declared = definition.declared();
        return List.of(
                held, declared == null ? Amount.NONE : declared.total(), definition.recurring(), definition.waiting());
    }

    public List<PodClass> podClasses() {
        Declared declared = definition == null ? null : definition.declared();
        PodClass own = holding == null ? null : holding.podClass();
        return declared != null ? declared.classes() : own == null ? List.of() : List.of(own);
    }

    public Contribution map(UnaryOperator<Amount> amounts, UnaryOperator<PodClass> classes) {
        return with(
                holding == null ? null : holding.map(amounts, classes),
                definition == null ? null : definition.map(amounts, classes));
    }

    private Contribution with(@Nullable Holding held, @Nullable Definition defined) {
        return new Contribution(held, defined, quota, supply, cause, aliases, provisional);
    }
}
