package io.podledger.api;

import java.util.List;

/** A route under /v1, and the query parameters that it takes. */
public enum Route {
    STATUS(Style.GET, "/v1/status", ""),
    NAMESPACES(Style.GET, "/v1/namespaces", "cluster namespace at zone limit continue"),
    NAMESPACE(Style.GET, "/v1/namespaces/{ns}", "cluster at zone"),
    APPLICATIONS(Style.GET, "/v1/namespaces/{ns}/applications", "cluster at zone limit continue"),
    APPLICATION(Style.GET, "/v1/namespaces/{ns}/applications/{kind}/{name}", "cluster at zone"),
    PODS(Style.GET, "/v1/namespaces/{ns}/pods", "cluster limit continue"),
    POD(Style.GET, "/v1/namespaces/{ns}/pods/{name}", "cluster"),
    HISTORY(Style.GET, "/v1/namespaces/{ns}/history", "cluster since until zone points"),
    AUTOSCALERS(Style.GET, "/v1/namespaces/{ns}/autoscalers", "cluster limit continue"),
    AUTOSCALER(Style.GET, "/v1/namespaces/{ns}/autoscalers/{type}/{name}", "cluster"),
    AUTOSCALER_METRICS(Style.GET, "/v1/namespaces/{ns}/autoscalers/{type}/{name}/metrics/{resource}", "cluster"),
    NAMESPACE_RECOMMENDATIONS(Style.GET, "/v1/namespaces/{ns}/recommendations", "cluster sortBy limit continue"),
    RECOMMENDATIONS(Style.GET, "/v1/recommendations", "cluster sortBy limit continue"),
    REPORT(Style.GET, "/v1/report", "cluster namespace since until step zone groupBy basis"),
    FIT(Style.POST, "/v1/namespaces/{ns}/fit", "cluster"),
    COMPLETIONS(Style.GET, "/v1/completions", "cluster namespace kind name outcome since zone limit continue"),
    COMPLETION_STREAM(Style.STREAM, "/v1/streams/completions", "cluster namespace kind name outcome since zone after"),
    NAMESPACE_STREAM(Style.STREAM, "/v1/streams/namespaces", "cluster namespace");

    public enum Style {
        GET,
        POST,
        /** A GET that answers with server-sent events. */
        STREAM
    }

    private final Style style;
    private final String path;
    private final String parameters;

    Route(Style style, String path, String parameters) {
        this.style = style;
        this.path = path;
        this.parameters = parameters;
    }

    public Style style() {
        return style;
    }

    public String path() {
        return path;
    }

    public List<String> parameters() {
        return parameters.isEmpty() ? List.of() : List.of(parameters.split(" ", -1));
    }
}
