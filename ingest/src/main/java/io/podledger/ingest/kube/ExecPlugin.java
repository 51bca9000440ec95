package io.podledger.ingest.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.podledger.ingest.file.SmallFile;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A credential plugin, run as kubectl runs it: with KUBERNETES_EXEC_INFO, and with its standard error passed on. */
final class ExecPlugin {
    private static final int TIMEOUT_SECONDS = 60;
    private static final int MOST_BYTES = 1 << 20;

    private final ProcessBuilder builder = new ProcessBuilder().redirectError(ProcessBuilder.Redirect.INHERIT);
    private final String name;

    /** A command with a slash in it is relative to the folder. */
    ExecPlugin(ExecConfig exec, Path folder, Cluster cluster, Config config) {
        name = requireNonNullElse(exec.getCommand(), "");
        if ("Always".equals(exec.getInteractiveMode())) {
            throw failure("has interactiveMode: Always, and podledger has no terminal to give it");
        }
        builder.command(Stream.concat(
                        Stream.of(name.contains("/") ? folder.resolve(name).toString() : name), exec.getArgs().stream())
                .toList());
        exec.getEnv()
                .forEach(variable ->
                        builder.environment().put(variable.getName(), requireNonNullElse(variable.getValue(), "")));
        ObjectNode info =
                Json.MAPPER.createObjectNode().put("kind", "ExecCredential").put("apiVersion", exec.getApiVersion());
        ObjectNode spec = info.putObject("spec").put("interactive", false);
        if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
            describe(cluster, config, spec.putObject("cluster"));
        }
        builder.environment().put("KUBERNETES_EXEC_INFO", info.toString());
    }

    /** What is not set is left out. The CA's file is given as its content. */
    private static void describe(Cluster cluster, Config config, ObjectNode info) {
        String authority = cluster.getCertificateAuthorityData() != null || config.getCaCertFile() == null
                ? cluster.getCertificateAuthorityData()
                : Base64.getEncoder()
                        .encodeToString(
                                SmallFile.read(Path.of(config.getCaCertFile())).getBytes(UTF_8));
        info.put("server", cluster.getServer())
                .put("tls-server-name", cluster.getTlsServerName())
                .put("insecure-skip-tls-verify", cluster.getInsecureSkipTlsVerify())
                .put("certificate-authority-data", authority)
                .put("proxy-url", cluster.getProxyUrl())
                .put("disable-compression", cluster.getDisableCompression())
                .removeIf(value -> value.isNull() || value.equals(BooleanNode.FALSE));
        info.set(
                "config",
                cluster.getExtensions().stream()
                        .filter(named -> "client.authentication.k8s.io/exec".equals(named.getName()))
                        .findFirst()
                        .map(named -> ResponseParser.first(new KubernetesSerialization()
                                .asJson(named.getExtension())
                                .getBytes(UTF_8)))
                        .orElse(null));
    }

    /** Returns the credential's status. Throws a Failure, which never quotes the output. */
    JsonNode run() {
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(process::destroyForcibly);
            JsonNode status = ResponseParser.first(process.getInputStream().readNBytes(MOST_BYTES))
                    .path("status");
            process.getInputStream().close();
            int exit = process.onExit().join().exitValue();
            if (exit != 0) {
                throw failure("exited with " + exit);
            } else if (!status.has("token") && !status.has("clientKeyData")) {
                throw failure("printed no ExecCredential with a token or a certificate");
            }
            return status;
        } catch (IOException e) {
            throw failure("cannot be run: is it installed?");
        }
    }

    static Credentials.Token tokenOf(JsonNode status) {
        String token = status.path("token").asText();
        try {
            return new Credentials.Token(
                    token,
                    Duration.between(
                            Instant.now(),
                            Instants.parse(status.path("expirationTimestamp").asText())));
        } catch (DateTimeException none) {
            return new Credentials.Token(token, null);
        }
    }

    /** It is not renewed: a connection's certificate is fixed when the client is made. */
    void setCertificate(JsonNode status, Config config) {
        config.setClientCertData(status.path("clientCertificateData").asText());
        config.setClientKeyData(status.path("clientKeyData").asText());
        config.setClientKeyAlgo(status.path("clientKeyData").asText().contains("BEGIN EC") ? "EC" : "RSA");
    }

    private Failure failure(String what) {
        return Failure.badInput("the kubeconfig's exec plugin " + name + " " + what);
    }
}
