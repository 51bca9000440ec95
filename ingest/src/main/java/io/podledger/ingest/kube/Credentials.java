package io.podledger.ingest.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import io.podledger.ingest.file.SmallFile;
import io.podledger.model.Failure;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a kubeconfig's user that fabric8 passes over in silence, or runs too often. */
final class Credentials implements OAuthTokenProvider {
    private static final Logger LOG = LoggerFactory.getLogger(Credentials.class);

    /** Nothing tells us that a token was refused, so one is fetched anew this often, whatever it says of itself. */
    private static final Duration KEPT = Duration.ofMinutes(1);

    private static final Duration LEAST_KEPT = Duration.ofSeconds(10);

    /**
     * A bearer token.
     *
     * @param life what is left of it, where that is known
     */
    record Token(String value, @Nullable Duration life) {}

    private final Supplier<Token> source;
    private String token = "";
    private long renewAtNanos;

    private Credentials(Token first, Supplier<Token> source) {
        this.source = source;
        keep(first);
    }

    /** Throws a Failure that names the field that cannot be used. Paths in it are relative to the folder. */
    static void apply(AuthInfo user, Path folder, Supplier<ExecPlugin> plugin, Config config) {
        impersonate(user, config);
        if (user.getTokenFile() != null) {
            config.setOauthTokenProvider(inFile(folder.resolve(user.getTokenFile())));
        } else if (user.getExec() != null && user.getToken() == null) {
            ExecPlugin exec = plugin.get();
            JsonNode status = exec.run();
            if (status.has("clientKeyData")) {
                exec.setCertificate(status, config);
            }
            if (status.has("token")) {
                config.setOauthTokenProvider(
                        new Credentials(ExecPlugin.tokenOf(status), () -> ExecPlugin.tokenOf(exec.run())));
            }
        }
    }

    static Credentials inFile(Path file) {
        return new Credentials(read(file), () -> read(file));
    }

    @Override
    public synchronized String getToken() {
        if (System.nanoTime() - renewAtNanos >= 0) {
            try {
                keep(source.get());
            } catch (Failure e) {
                LOG.warn("The token cannot be renewed, and the last one is used: {}", e.getMessage());
                keep(new Token(token, null));
            }
        }
        return token;
    }

    private void keep(Token fresh) {
        token = fresh.value;
        Duration kept = Collections.min(List.of(
                KEPT, requireNonNullElse(fresh.life, KEPT.multipliedBy(2)).dividedBy(2)));
        renewAtNanos = System.nanoTime() + Math.max(kept.toNanos(), LEAST_KEPT.toNanos());
    }

    private static void impersonate(AuthInfo user, Config config) {
        boolean more = !user.getAsGroups().isEmpty() || !user.getAsUserExtra().isEmpty();
        if (user.getAsUid() != null) {
            throw Failure.badInput("the kubeconfig's as-uid is not supported: take it out");
        } else if (user.getAs() == null && more) {
            throw Failure.badInput("the kubeconfig's as-groups and as-user-extra need an as");
        } else if (user.getAs() != null) {
            config.setImpersonateUsername(user.getAs());
            config.setImpersonateGroups(user.getAsGroups().toArray(String[]::new));
            config.setImpersonateExtras(user.getAsUserExtra().entrySet().stream()
                    .collect(Collectors.toMap(extra -> URLEncoder.encode(extra.getKey(), UTF_8), Map.Entry::getValue)));
        }
    }

    private static Token read(Path file) {
        String token;
        try {
            token = SmallFile.read(file).strip();
        } catch (Failure e) {
            throw Failure.badInput("the kubeconfig's tokenFile: " + e.getMessage());
        }
        if (!token.matches("[!-~]+")) {
            throw Failure.badInput("the kubeconfig's tokenFile " + file + " does not hold one token");
        }
        return new Token(token, null);
    }
}
