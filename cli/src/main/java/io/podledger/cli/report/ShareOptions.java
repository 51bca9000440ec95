package io.podledger.cli.report;

import io.podledger.api.route.Question;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The costs that are spread over those who pay for them. */
public final class ShareOptions {
    @Option(
            names = "--share-idle",
            description = "Give the cost of what was idle to those who used that resource on that class of node.")
    private boolean idle;

    @Option(
            names = "--share-namespaces",
            paramLabel = "NS,NS",
            description = "Spread the cost of these namespaces over the rest.")
    private @Nullable String namespaces;

    public Map<String, String> parameters() {
        return Question.parameters("shareIdle", idle ? "true" : null, "shareNamespaces", namespaces);
    }
}
