package io.podledger.cli;

import io.podledger.cli.client.HttpBackend;
import picocli.CommandLine.Option;

/** Which podledger to ask. */
final class ServerOptions {
    @Option(names = "--server", paramLabel = "URL", description = "Default: http://127.0.0.1:8080")
    private String url = "http://127.0.0.1:8080";

    HttpBackend backend() {
        return new HttpBackend(url);
    }
}
