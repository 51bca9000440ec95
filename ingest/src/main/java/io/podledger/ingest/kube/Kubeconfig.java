package io.podledger.ingest.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.OAuthTokenProvider;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.podledger.ingest.file.SmallFile;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the API server as kubectl would. fabric8 left to itself falls back on a guessed address, and on the current
 * context when the one asked for is missing; this refuses both.
 *
 * @param name a name for the cluster, for when none is given
 */
public record Kubeconfig(Config config, String name) {
    private static final Path SERVICE_ACCOUNT_TOKEN = Path.of(Config.KUBERNETES_SERVICE_ACCOUNT_TOKEN_PATH);

    public static Kubeconfig find(@Nullable Path given, @Nullable String context, Map<String, String> environment) {
        if (given != null && !Files.exists(given)) {
            throw Failure.badInput("there is no kubeconfig at " + given);
        }
        List<Path> files = given == null ? usualFiles(environment) : List.of(given);
        if (!files.isEmpty()) {
            return load(files, context);
        } else if (context == null
                && environment.containsKey("KUBERNETES_SERVICE_HOST")
                && Files.exists(SERVICE_ACCOUNT_TOKEN)) {
            return inCluster();
        }
        throw Failure.badInput("found no kubeconfig and no in-cluster account: give --kubeconfig FILE, or try --demo");
    }

    /** Its bearer token as of now. There is none for a client certificate, nor for a user that it only acts as. */
    public Optional<String> token() {
        OAuthTokenProvider provider = config.getOauthTokenProvider();
        return config.getImpersonateUsername() != null
                ? Optional.empty()
                : Optional.ofNullable(provider == null ? config.getAutoOAuthToken() : provider.getToken())
                        .filter(token -> !token.isBlank());
    }

    /** It retries nothing. Throws a Failure if the certificates cannot be used. */
    public HttpClient client(String userAgent) {
        config.setRequestRetryBackoffLimit(0);
        config.setUserAgent(userAgent);
        // One dead HTTP/2 connection would take every later request down with it.
        config.setHttp2Disable(true);
        String serverName = requireNonNullElse(config.getTlsServerName(), "");
        var factory = new JdkHttpClientFactory() {
            @Override
            protected void additionalConfig(java.net.http.HttpClient.Builder builder) {
                if (!serverName.isEmpty()) {
                    try {
                        builder.sslContext(ServerNameContext.of(SSLUtils.sslContext(config), serverName));
                    } catch (GeneralSecurityException | IOException e) {
                        throw KubernetesClientException.launderThrowable(e);
                    }
                }
            }
        };
        try {
            return factory.newBuilder(config)
                    .tlsServerName(null)
                    .tag(config.getRequestConfig())
                    .build();
        } catch (KubernetesClientException e) {
            throw Failure.badInput("the kubeconfig cannot be used: " + Failure.rootMessage(e));
        }
    }

    /** The kubelet replaces the token's file while a pod runs. */
    private static Kubeconfig inCluster() {
        Config config = Config.autoConfigure(null);
        config.setOauthTokenProvider(Credentials.inFile(SERVICE_ACCOUNT_TOKEN));
        return new Kubeconfig(config, "in-cluster");
    }

    private static List<Path> usualFiles(Map<String, String> environment) {
        String listed = environment.getOrDefault("KUBECONFIG", "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        Stream<Path> candidates = listed.isEmpty()
                ? Stream.of(Path.of(home, ".kube", "config"))
                : Arrays.stream(listed.split(File.pathSeparator)).map(Path::of);
        return candidates.filter(Files::isRegularFile).toList();
    }

    private static Kubeconfig load(List<Path> files, @Nullable String context) {
        String source = files.stream().map(Path::toString).collect(Collectors.joining(", "));
        Config config = Config.empty();
        String guess = config.getMasterUrl();
        // fabric8 reads them itself, whatever their size.
        files.forEach(SmallFile::read);
        var parsed = new io.fabric8.kubernetes.api.model.Config[files.size()];
        try {
            Arrays.setAll(
                    parsed,
                    i -> KubeConfigUtils.parseConfig(
                            files.get(i).toAbsolutePath().toFile()));
            // While it has a provider, fabric8 leaves the exec plugin alone.
            config.setOauthTokenProvider(() -> "");
            KubeConfigUtils.merge(config, context, parsed);
            config.setOauthTokenProvider(null);
        } catch (RuntimeException e) {
            // The parser's message may quote a token.
            throw Failure.badInput(source + " is not a valid kubeconfig");
        }
        NamedContext current = config.getCurrentContext();
        if (context != null && (current == null || !context.equals(current.getName()))) {
            throw Failure.badInput(
                    source + " has no context " + context + ": `kubectl config get-contexts` lists them");
        } else if (current == null) {
            throw Failure.badInput(source + " has no current context: choose one with --context");
        }
        boolean stated = Arrays.stream(parsed)
                .flatMap(file -> Stream.ofNullable(file.getClusters()).flatMap(List::stream))
                .anyMatch(cluster -> cluster.getCluster() != null
                        && cluster.getCluster().getServer() != null
                        && (cluster.getCluster().getServer() + "/").startsWith(guess));
        if (config.getMasterUrl() == null || (config.getMasterUrl().equals(guess) && !stated)) {
            throw Failure.badInput("context " + current.getName() + " in " + source + " names no server");
        }
        signIn(files, parsed, current.getContext(), config);
        // EKS names a context by its ARN, which ends in /<name>.
        return new Kubeconfig(
                config,
                Names.coerce(current.getName().substring(current.getName().lastIndexOf('/') + 1)));
    }

    /** The first file that has the user decides. */
    private static void signIn(
            List<Path> files, io.fabric8.kubernetes.api.model.Config[] parsed, Context context, Config config) {
        Cluster cluster = Arrays.stream(parsed)
                .flatMap(file -> Stream.ofNullable(file.getClusters()).flatMap(List::stream))
                .filter(named -> Objects.equals(named.getName(), context.getCluster()) && named.getCluster() != null)
                .map(NamedCluster::getCluster)
                .findFirst()
                .orElseGet(Cluster::new);
        for (int i = 0; i < parsed.length; i++) {
            Path folder = files.get(i).toAbsolutePath().resolveSibling("");
            for (NamedAuthInfo named : requireNonNullElse(parsed[i].getUsers(), List.<NamedAuthInfo>of())) {
                if (Objects.equals(named.getName(), context.getUser()) && named.getUser() != null) {
                    Credentials.apply(
                            named.getUser(),
                            folder,
                            () -> new ExecPlugin(named.getUser().getExec(), folder, cluster, config),
                            config);
                    return;
                }
            }
        }
    }
}
