package io.podledger.cli.option;

import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

public final class TrustOptions {
    @Option(
            names = "--certificate-authority",
            paramLabel = "FILE",
            description = "The PEM certificates to trust in calls to a podledger. Default: the JDK's.")
    private @Nullable Path authorities;

    public @Nullable SSLContext context() {
        return authorities == null ? null : Tls.trusting(authorities);
    }
}
