package io.podledger.aggregate.store.account;

import static java.util.Objects.requireNonNull;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * What an account is kept for. A namespace needs none: its teams' accounts add up to it.
 *
 * @param name for a team, its label's value after an equals sign, which alone stands for no team; and then, after a space, any class of node
 */
@Stored("type namespace name")
public record Subject(Type type, String namespace, String name) {
    public enum Type {
        TEAM,
        APPLICATION,
        PARENT,
        POD,
        /** A parent with all its descendants. It has only what they hold. */
        TREE,
        /** The part of an application that one team has on one class of node. */
        SHARE,
        /** What the nodes of one class offer, as what is placed. Every partition has the same. */
        NODES,
        /** What a quota has used, and by how much its sums differ from its namespace's. */
        QUOTA
    }

    /** From a row of {@link StoreKeys#accounts}. */
    public static Subject parse(Type type, String row) {
        int slash = row.indexOf('/');
        return new Subject(type, row.substring(0, slash), row.substring(slash + 1));
    }

    public @Nullable String team() {
        Payer payer = payer();
        return payer == null ? null : payer.team();
    }

    /** Absent where the account is not kept apart by team. */
    public @Nullable Payer payer() {
        return switch (type) {
            case TEAM, NODES -> Payer.parse(name);
            case SHARE -> Payer.parse(name.split("/", 3)[2]);
            case POD -> name.split("/", 5).length == 5 ? Payer.parse(name.split("/", 5)[4]) : null;
            case APPLICATION, PARENT, TREE, QUOTA -> null;
        };
    }

    /** The account that differs from this one only in that. */
    public Subject paidBy(Payer other) {
        return new Subject(
                type,
                namespace,
                name.substring(
                                0,
                                name.length()
                                        - requireNonNull(payer()).toString().length())
                        + other);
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
