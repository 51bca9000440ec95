package io.podledger.cli.render;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.table.Column;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;

/** Two kinds can have one name. Those are told apart by their group, and the rest are kept short. */
public final class KindColumn {
    private KindColumn() {}

    public static Column of(Iterable<JsonNode> rows) {
        var groups = new HashMap<String, Set<String>>();
        // Alone, a name means the first built-in kind that has it.
        Kinds.ALL.forEach(kind -> groups.computeIfAbsent(
                kind.groupKind().kind(),
                name -> new HashSet<>(Set.of(kind.groupKind().group()))));
        rows.forEach(row -> groups.computeIfAbsent(row.path("kind").asText(), name -> new HashSet<>())
                .add(row.path("group").asText()));
        return Column.computed("kind", "kind", row -> {
            var kind =
                    new GroupKind(row.path("group").asText(), row.path("kind").asText());
            return groups.getOrDefault(kind.kind(), Set.of()).size() > 1 ? kind.toString() : kind.kind();
        });
    }
}
