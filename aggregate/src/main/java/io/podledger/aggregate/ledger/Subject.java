package io.podledger.aggregate.ledger;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.internal.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What an account is kept for. A namespace needs none: its teams' accounts add up to it.
 *
 * @param name for a team, its label's value after an equals sign, which alone stands for no team
 */
public record Subject(Type type, String namespace, String name) {
    public enum Type {
        TEAM,
        APPLICATION,
        PARENT,
        POD,
        /** A parent with all its descendants. It has only what they hold. */
        @Internal
        TREE
    }

    /** From a row of {@link Keys#accounts}. */
    public static Subject parse(Type type, String row) {
        int slash = row.indexOf('/');
        return new Subject(type, row.substring(0, slash), row.substring(slash + 1));
    }

    public @Nullable String team() {
        return name.length() == 1 ? null : name.substring(1);
    }

    /** For any but a team. */
    public AppRef application() {
        return AppRef.of(GroupKind.parse(part(1)), part(0));
    }

    public String podName() {
        return part(2);
    }

    public String podUid() {
        return part(3);
    }

    private String part(int index) {
        return name.split("/", -1)[index];
    }
}
