package io.podledger.aggregate.internal.books;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.Vocabulary;
import io.podledger.model.Problem;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.internal.kind.Detail;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Meaning;
import io.podledger.model.internal.kind.Supply;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one version of an object is to add to the books of its namespace, now. */
record Reading(
        @Nullable Holding holding,
        @Nullable Definition definition,
        @Nullable QuotaFacts quota,
        @Nullable Supply supply,
        Detail detail) {

    static Reading of(NamespaceBook book, KubeObject object, boolean detailed) {
        Meaning meaning = Kinds.meaningOf(object);
        Detail detail = detailed ? Kinds.detailOf(object) : Detail.NONE;
        Holding holding = meaning.holdingAt(book.cluster.now());
        return new Reading(
                holding != null && detail.provisional() ? Aliases.resolved(book, holding) : holding,
                meaning.definition(),
                meaning.quota(),
                meaning.supply(),
                detail);
    }

    /** A pod keeps its class when its node is gone. */
    Reading after(@Nullable Holding last) {
        return holding == null
                        || last == null
                        || last.nodeClass() == null
                        || holding.nodeClass() != null
                        || !holding.placed()
                ? this
                : new Reading(holding.placedOn(last.nodeClass()), definition, quota, supply, detail);
    }

    Reading within(Vocabulary allowed) {
        return new Reading(
                holding == null ? null : Vocabularies.within(allowed, holding),
                definition == null ? null : Vocabularies.within(allowed, definition),
                quota,
                supply,
                detail.waitingFor(Vocabularies.within(allowed, detail.waiting())));
    }

    /** For an object that defines an application. */
    ApplicationEntry.Defined defined(
            Meta meta, @Nullable Problem unreadable, @Nullable String team, @Nullable Map<String, String> labels) {
        Definition own = requireNonNull(definition);
        return new ApplicationEntry.Defined(
                meta.uid(),
                meta.generation(),
                own.parent() == null ? detail.owner() : own.parent(),
                own.state(),
                own.declared(),
                own.recurring(),
                own.scale(),
                unreadable == null ? own.problem() : unreadable,
                team,
                requireNonNullElse(labels, Map.of()),
                detail.waiting(),
                detail.queue(),
                detail.wantedPods());
    }
}
