package io.podledger.api.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** A route under /v1, and the query parameters that it takes. */
public enum Route {
    STATUS(Style.GET, "/v1/status", ""),
    NAMESPACES(Style.GET, "/v1/namespaces", "cluster stale namespace search sortBy at zone pods limit continue"),
    NAMESPACE(Style.GET, "/v1/namespaces/{ns}", "cluster stale at zone"),
    APPLICATIONS(Style.GET, "/v1/namespaces/{ns}/applications", "cluster stale at zone limit continue"),
    APPLICATION(Style.GET, "/v1/namespaces/{ns}/applications/{kind}/{name}", "cluster stale at zone"),
    PODS(Style.GET, "/v1/namespaces/{ns}/pods", "cluster stale holding quota team kind name limit continue"),
    APPLICATION_PODS(Style.GET, "/v1/namespaces/{ns}/applications/{kind}/{name}/pods", "cluster stale limit continue"),
    POD(Style.GET, "/v1/namespaces/{ns}/pods/{name}", "cluster stale"),
    HISTORY(Style.GET, "/v1/namespaces/{ns}/history", "cluster stale since until zone points"),
    AUTOSCALERS(Style.GET, "/v1/namespaces/{ns}/autoscalers", "cluster stale limit continue"),
    AUTOSCALER(Style.GET, "/v1/namespaces/{ns}/autoscalers/{type}/{name}", "cluster stale"),
    AUTOSCALER_METRICS(Style.GET, "/v1/namespaces/{ns}/autoscalers/{type}/{name}/metrics/{resource}", "cluster stale"),
    NAMESPACE_RECOMMENDATIONS(Style.GET, "/v1/namespaces/{ns}/recommendations", "cluster stale sortBy limit continue"),
    RECOMMENDATIONS(Style.GET, "/v1/recommendations", "cluster stale sortBy limit continue"),
    REPORT(
            Style.GET,
            "/v1/report",
            "cluster stale namespace since until step zone groupBy basis format team shareIdle name top sortBy peak shareNamespaces"
                    + " ofApplication ofTree ofParent ofQueue ofOutcome ofNode knownUntil"),
    BLIND_INTERVALS(Style.GET, "/v1/blind-intervals", "cluster stale since until zone limit continue"),
    MANIFEST_NAMESPACES(Style.POST, "/v1/manifest-namespaces", "cluster"),
    STATEMENT(Style.POST, "/v1/statement", "month shareIdle shareNamespaces"),
    BUDGETS(Style.GET, "/v1/budgets", "stale"),
    EXPORT(Style.GET, "/v1/export", "stale since until zone"),
    EXPORT_DAY(Style.GET, "/v1/export/{table}/{day}", "stale"),
    FIT(Style.POST, "/v1/namespaces/{ns}/fit", "cluster stale validate"),
    COMPLETIONS(
            Style.GET,
            "/v1/completions",
            "cluster stale namespace kind name outcome team labelSelector since until zone search topLevel sortBy limit continue"),
    RUNS(
            Style.GET,
            "/v1/runs",
            "cluster stale namespace kind name outcome team labelSelector since until zone groupBy"),
    WAIT(Style.GET, "/v1/namespaces/{ns}/applications/{kind}/{name}/completion", "cluster uid askedAt timeout"),
    COMPLETION_STREAM(
            Style.STREAM,
            "/v1/streams/completions",
            "cluster namespace kind name outcome team labelSelector since zone after"),
    NAMESPACE_STREAM(Style.STREAM, "/v1/streams/namespaces", "cluster namespace"),
    SELECTED_APPLICATIONS(Style.GET, "/v1/applications", "cluster stale namespace team labelSelector limit continue"),
    CHANGES(Style.GET, "/v1/namespaces/{ns}/changes", "cluster stale since until zone sortBy limit continue"),
    COMPLETION(Style.GET, "/v1/completions/{id}", "cluster stale"),
    ADVICE(Style.GET, "/v1/advice", "cluster stale namespace kind name all sortBy limit continue"),
    TEAMS(Style.GET, "/v1/teams", "cluster stale namespace limit continue"),
    CAPACITY(Style.GET, "/v1/capacity", "cluster stale"),
    QUEUES(Style.GET, "/v1/queues", "cluster stale namespace"),
    REFUSED(Style.GET, "/v1/namespaces/{ns}/refused", "cluster stale"),
    RESERVATIONS(Style.GET, "/v1/namespaces/{ns}/reservations", "cluster stale limit continue"),
    RESERVE(Style.POST, "/v1/namespaces/{ns}/reservations", "cluster ttl validate"),
    RELEASE(Style.DELETE, "/v1/namespaces/{ns}/reservations/{kind}/{name}", "cluster"),
    ADMISSION(Style.POST, "/v1/admission", "cluster timeout");

    /** On the answer of {@link #EXPORT_DAY}. */
    public static final String DIGEST_HEADER = "Podledger-Digest";

    public enum Style {
        GET,
        POST,
        /** A GET that answers with server-sent events. */
        STREAM,
        DELETE
    }

    private final Style style;
    private final String path;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> parameters;

    Route(Style style, String path, String parameters) {
        this.style = style;
        this.path = path;
        this.parameters = parameters.isEmpty() ? List.of() : List.of(parameters.split(" ", -1));
    }

    public Style style() {
        return style;
    }

    public String path() {
        return path;
    }

    /** The path and query that put those values. Any that it does not take are left out. */
    public String target(Map<String, String> values) {
        String filled = path;
        var query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (var parameter : new TreeMap<>(values).entrySet()) {
            String value = URLEncoder.encode(parameter.getValue(), UTF_8).replace("+", "%20");
            if (parameters().contains(parameter.getKey())) {
                query.add(parameter.getKey() + "=" + value);
            } else {
                filled = filled.replace("{" + parameter.getKey() + "}", value);
            }
        }
        return filled + query;
    }

    public List<String> parameters() {
        return parameters;
    }
}
