package io.podledger.aggregate.store.account;

import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * Whose a change is.
 *
 * @param inherited its object names no team, so it goes by its application's; or, unless it is itemized, by the namespace's label
 * @param itemized its namespace has accounts for each team's share of an application, and for each class of node
 */
@Stored("name inherited itemized")
public record TeamRef(@Nullable String name, boolean inherited, boolean itemized) {
    /** The same way of belonging, to another team. */
    public TeamRef as(@Nullable String other) {
        return new TeamRef(other, inherited, itemized);
    }
}
