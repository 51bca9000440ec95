package io.podledger.model.internal.kind;

import io.podledger.model.rules.Declared;
import java.util.function.UnaryOperator;
import io.podledger.model.quota.PodClass;
import io.podledger.model.Amount;
import io.podledger.model.facts.Meta;
import io.podledger.model.AppRef;
import java.util.List;
import io.podledger.model.internal.profile.Cause;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import java.time.Instant;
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
public record Meaning(@Nullable Holding holding, @Nullable Definition definition, @Nullable QuotaFacts quota, @Nullable Supply supply, @Nullable Cause cause, List<AppRef> aliases, boolean provisional) {
/** The object is only stored, for queries to read. */
public static final Meaning NONE = of(null, null, null, null);

public static Meaning holding(Holding holding, @Nullable Definition definition) { return of(holding, definition, null, null); }

public static Meaning defining(Definition definition) { return of(null, definition, null, null); }

public static Meaning limiting(QuotaFacts quota) { return of(null, null, quota, null); }

public static Meaning supplying(Supply supply) { return of(null, null, null, supply); }

private static Meaning of(@Nullable Holding holding, @Nullable Definition definition, @Nullable QuotaFacts quota, @Nullable Supply supply) { return new Meaning(holding, definition, quota, supply, null, List.of(), false); }

public Meaning failedBy(@Nullable Cause why) { return why == null ? this : new Meaning(holding, definition, quota, supply, why, aliases, provisional); }

public Meaning alsoKnownAs(List<AppRef> names) { return new Meaning(holding, definition, quota, supply, cause, names, provisional); }

public Meaning provisionally() { return new Meaning(holding, definition, quota, supply, cause, aliases, true); }

public Meaning with(Holding other) { return with(other, definition); }

/** With the owner and the queue that the object names. */
public Meaning describedBy(Meta meta) { return definition == null ? this : with(holding, definition.describedBy(meta)); }

/** A pod that has overstayed its deletion holds nothing. */
public Meaning at(Instant now) {
  Instant last = holding == null ? null : holding.releasedAfter();
  return holding != null && last != null && now.isAfter(last) ? with(holding.released()) : this;
}

/** A pod keeps its class when its node is gone. */
public Meaning after(@Nullable Holding last) {
  return holding == null || last == null || last.nodeClass() == null || holding.nodeClass() != null || !holding.placed() ? this : with(holding.placedOn(last.nodeClass()));
}

/** Only its figures. A log that 0.1.0 wrote lacks the facts behind the rest. */
public Meaning withoutDetail() { return of(holding, definition == null ? null : definition.withoutDetail(), quota, supply); }

public List<Amount> amounts() {
  Amount held = holding == null ? Amount.NONE : holding.held();
  if (definition == null) { return List.of(held); }
  Declared declared = definition.declared();
  return List.of(held, declared == null ? Amount.NONE : declared.total(), definition.recurring(), definition.waiting());
}

public List<PodClass> podClasses() {
  Declared declared = definition == null ? null : definition.declared();
  PodClass own = holding == null ? null : holding.podClass();
  return declared != null ? declared.classes() : own == null ? List.of() : List.of(own);
}

public Meaning map(UnaryOperator<Amount> amounts, UnaryOperator<PodClass> classes) { return with(holding == null ? null : holding.map(amounts, classes), definition == null ? null : definition.map(amounts, classes)); }

private Meaning with(@Nullable Holding held, @Nullable Definition defined) { return new Meaning(held, defined, quota, supply, cause, aliases, provisional); }
}
