package io.podledger.model;

/** The key that decides the partition of everything that concerns a namespace. */
public record NamespaceKey(String cluster, String namespace) {
    public String keyOf(AppRef application) {
        return this + "/" + application;
    }

    @Override
    public String toString() {
        return cluster + "/" + namespace;
    }
}
