package io.podledger.model;

/** An application's name within its namespace. */
@Stored("group kind name")
public record AppRef(String group, String kind, String name) {
    public static AppRef of(GroupKind kind, String name) {
        return new AppRef(kind.group(), kind.kind(), name);
    }

    public GroupKind groupKind() {
        return new GroupKind(group, kind);
    }

    @Override
    public String toString() {
        return groupKind() + "/" + name;
    }
}
