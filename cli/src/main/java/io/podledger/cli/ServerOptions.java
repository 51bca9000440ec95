package io.podledger.cli;

import io.podledger.cli.client.HttpBackend;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which podledger to ask. */
final class ServerOptions {
    @Option(names = "--server", paramLabel = "URL", description = "Default: http://127.0.0.1:8080")
    private String url = "http://127.0.0.1:8080";

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            description = "For a server that needs one. Prefer PODLEDGER_TOKEN: others can see a command line.")
    private @Nullable String token;

    @Mixin
    private TrustOptions trust;

    @Option(names = "--stale", description = "Let a standby answer if the owner cannot.")
    private boolean stale;

    HttpBackend backend() {
        return new HttpBackend(url, token, trust.context(), stale);
    }
}
