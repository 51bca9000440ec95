package io.podledger.model.read;

import io.podledger.model.facts.NamespaceFacts;

final class NamespaceReader {
    private NamespaceReader() {}

    static NamespaceFacts read(Field namespace) {
        return new NamespaceFacts(namespace.get("status").get("phase").fact("Active"));
    }
}
