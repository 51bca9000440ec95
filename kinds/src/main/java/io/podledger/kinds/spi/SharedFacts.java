package io.podledger.kinds.spi;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.Facts;

/** Facts that many kinds have, among them kinds that only the ingester was told of. */
public interface SharedFacts extends Facts {
    /** The rules for them, as the facts of that kind. */
    KindSpec<?> rulesAs(GroupKind kind);
}
