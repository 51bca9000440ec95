package io.podledger.cli.option;

import io.podledger.ingest.kube.Kubeconfig;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which API server, and as whom. */
public final class KubeconfigOptions {

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The kubeconfig to use. Default: $KUBECONFIG, ~/.kube/config, or the in-cluster account.")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "The kubeconfig's context. Default: its current one.")
    private @Nullable String context;

    boolean isGiven() {
        return kubeconfig != null || context != null;
    }

    public Kubeconfig find(Console console) {
        return Kubeconfig.find(kubeconfig, context, console.environment());
    }
}
