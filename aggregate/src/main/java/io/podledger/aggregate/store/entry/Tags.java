package io.podledger.aggregate.store.entry;

import io.podledger.model.Names;
import io.podledger.model.Stored;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What consumers select an application by.
 *
 * @param labels only those that ingest was told to keep
 */
@Stored("team labels")
public record Tags(@Nullable String team, Map<String, String> labels) {
    public static final Tags NONE = new Tags(null, Map.of());

    public static Tags of(@Nullable String team, Map<String, String> labels) {
        return team == null && labels.isEmpty() ? NONE : new Tags(team, labels);
    }

    /** The team that the first of those keys names. They have commas between them. */
    public static @Nullable String teamIn(Map<String, String> labels, String keys) {
        for (String key : keys.split(",", -1)) {
            String team = labels.getOrDefault(key, "");
            if (!team.isEmpty()) {
                return Names.coerce(team);
            }
        }
        return null;
    }

    /** Those of the other fill in what these lack. */
    public Tags orElse(Tags other) {
        if (other.equals(NONE) || other.equals(this)) {
            return this;
        } else if (equals(NONE)) {
            return other;
        }
        var merged = new TreeMap<>(other.labels);
        merged.putAll(labels);
        return new Tags(team == null ? other.team : team, merged);
    }
}
