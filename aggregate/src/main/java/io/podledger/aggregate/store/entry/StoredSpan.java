package io.podledger.aggregate.store.entry;

import io.podledger.model.Stored;
import io.podledger.model.span.Span;
import java.util.Map;

/**
 * A span that is open, or that late news or a completion may still need.
 *
 * @param ownLabels those of its labels that it does not inherit
 * @param ownerStated the log gives its run by UID, so no namesake takes it over
 */
@Stored("span ownLabels ownerStated")
public record StoredSpan(Span span, Map<String, String> ownLabels, boolean ownerStated) {

    public StoredSpan as(Span changed) {
        return new StoredSpan(changed, ownLabels, ownerStated);
    }
}
