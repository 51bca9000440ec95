package io.podledger.model.event;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An enforced budget that has been used up, and whose work it refuses.
 *
 * @param teams every spelling of its team
 * @param namespaces those in which what has no team is its team's
 */
public record SpentBudget(String reason, List<String> teams, List<String> namespaces) {
    public boolean refuses(String namespace, @Nullable String team) {
        return team == null ? namespaces.contains(namespace) : teams.contains(team);
    }
}
