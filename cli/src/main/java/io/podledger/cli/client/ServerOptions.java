package io.podledger.cli.client;

import static java.util.Objects.requireNonNullElse;

import io.podledger.cli.option.Console;
import io.podledger.cli.option.KubeconfigOptions;
import io.podledger.cli.option.TrustOptions;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.model.Failure;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which podledger to ask. */
public final class ServerOptions {

    private static final String USUAL = "http://127.0.0.1:8080";

    @Option(names = "--server", paramLabel = "URL", description = "The podledger to ask. Default: " + USUAL)
    private @Nullable String url;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description =
                    "The token, for a server that needs one. Prefer PODLEDGER_TOKEN: others can see a command line.")
    private @Nullable String token;

    @Option(
            names = "--kubeconfig-for",
            paramLabel = "URL",
            description = "The one server that is sent your kubeconfig's token, and then the default for --server.")
    private @Nullable String trusted;

    @Mixin
    private KubeconfigOptions kubeconfig;

    @Mixin
    private TrustOptions trust;

    @Option(names = "--stale", description = "Let a standby answer if the owner cannot.")
    private boolean stale;

    public HttpBackend backend(Console console) {
        String server = HttpBackend.checked(url == null ? requireNonNullElse(trusted, USUAL) : url);
        boolean signsIn =
                token == null && trusted != null && HttpBackend.checked(trusted).equals(server);
        return signsIn
                ? HttpBackend.renewing(server, tokenFor(server, kubeconfig.find(console)), trust.context(), stale)
                : new HttpBackend(server, token, trust.context(), stale);
    }

    /** The token opens the cluster too, so it does not cross a network in the clear. */
    private static Supplier<@Nullable String> tokenFor(String server, Kubeconfig user) {
        if (!server.matches("https://.*|http://(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d+)?(/.*)?")) {
            throw Failure.badInput("--kubeconfig-for must be an https:// URL, or one of this machine");
        }
        return () -> user.token()
                .orElseThrow(
                        () -> Failure.badInput(
                                "the kubeconfig's user has no token of its own: set PODLEDGER_TOKEN, as from `kubectl create token`"));
    }
}
