package io.podledger.migration.schema1;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * What an account was kept for.
 *
 * @param name an application's is its name and its kind. A payer's is a sign, the team, and after a space any class of node. A share has both
 */
@Stored("type namespace name")
record Subject(Type type, String namespace, String name) {

    enum Type {
        TEAM,
        APPLICATION,
        PARENT,
        POD,
        TREE,
        SHARE,
        NODES,
        QUOTA
    }

    static Subject parse(String row) {
        String[] parts = row.split("/", 3);
        return new Subject(Type.valueOf(parts[0]), parts[1], parts[2]);
    }

    static Subject of(Type type, String namespace, AppRef application) {
        return new Subject(type, namespace, StoreKeys.nameOf(application));
    }

    static Subject ofTeam(String namespace, @Nullable String team, @Nullable String nodeClass) {
        return new Subject(
                Type.TEAM, namespace, "=" + requireNonNullElse(team, "") + (nodeClass == null ? "" : " " + nodeClass));
    }

    String row() {
        return type + "/" + namespace + "/" + name;
    }

    AppRef application() {
        String[] parts = name.split("/", 3);
        return AppRef.of(GroupKind.parse(parts[1]), parts[0]);
    }

    @Nullable
    String team() {
        String team = payer().split(" ", 2)[0].substring(1);
        return team.isEmpty() ? null : team;
    }

    @Nullable
    String nodeClass() {
        String[] parts = payer().split(" ", 2);
        return parts.length == 2 ? parts[1] : null;
    }

    private String payer() {
        return type == Type.SHARE ? name.split("/", 3)[2] : name;
    }
}
