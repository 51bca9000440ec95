package io.podledger.api;

import java.util.List;

/** A GET route, and the query parameters that it takes. */
public enum Route {
    STATUS("/v1/status"),
    NAMESPACES("/v1/namespaces", "cluster", "namespace", "limit", "continue"),
    NAMESPACE("/v1/namespaces/{ns}", "cluster"),
    APPLICATIONS("/v1/namespaces/{ns}/applications", "cluster", "limit", "continue"),
    APPLICATION("/v1/namespaces/{ns}/applications/{kind}/{name}", "cluster"),
    PODS("/v1/namespaces/{ns}/pods", "cluster", "limit", "continue"),
    POD("/v1/namespaces/{ns}/pods/{name}", "cluster"),
    COMPLETIONS("/v1/completions", "cluster", "namespace", "kind", "name", "outcome", "since", "limit", "continue");

    private final String path;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> parameters;

    Route(String path, String... parameters) {
        this.path = path;
        this.parameters = List.of(parameters);
    }

    public String path() {
        return path;
    }

    public List<String> parameters() {
        return parameters;
    }
}
