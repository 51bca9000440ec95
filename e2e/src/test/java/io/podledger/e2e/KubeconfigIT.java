package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.authentication.SelfSubjectReview;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.TestKafka;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom the real API server takes podledger for. */
class KubeconfigIT {
    private final ControlPlane plane = ControlPlane.second();

    @TempDir
    Path folder;

    private String token;

    @BeforeEach
    void readToken() {
        token = plane.client().getConfiguration().getAutoOAuthToken();
    }

    @Test
    void shouldActAsWhomItIsToldTo() throws IOException {
        assertThat(whoIs(
                        "{token: " + token
                                + ", as: jane, as-groups: [auditors, staff], as-user-extra: {example.com/why: [audit]}}",
                        1))
                .contains("username=jane", "auditors, staff", "example.com/why=[audit]");
    }

    @Test
    void shouldReadATokenFileBesideTheKubeconfig() throws IOException {
        Files.writeString(folder.resolve("token"), token + "\n");

        assertThat(whoIs("{tokenFile: token}", 1)).contains("username=admin");
    }

    @Test
    void shouldRunAnExecPluginAsKubectlDoesAndNotForEveryRefusal() throws IOException {
        String user =
                "{exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, interactiveMode: Never, env: [{name: TOKEN, value: '%s'}]}}";
        Path runs = folder.resolve("runs");
        Path plugin = Files.writeString(folder.resolve("plugin"), """
                #!/bin/sh
                echo "$KUBERNETES_EXEC_INFO" >> %s
                echo 'a line of warning' >&2
                echo '{"kind":"ExecCredential","status":{"token":"'$TOKEN'"}}'
                """.formatted(runs));
        assertThat(plugin.toFile().setExecutable(true)).isTrue();

        assertThat(whoIs(user.formatted(token), 1)).contains("username=admin");
        assertThat(whoIs(user.formatted("revoked"), 10)).isEqualTo("HTTP 401");
        assertThat(Files.readAllLines(runs)).hasSize(2).allMatch(info -> info.contains("\"kind\":\"ExecCredential\""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {tokenFile: absent}                                | tokenFile
            {token: t, as: jane, as-uid: u}                    | as-uid
            {exec: {command: 'false'}}                         | exec plugin false exited with 1
            {exec: {command: login, interactiveMode: Always}}  | interactiveMode
            """)
    void shouldNameTheFieldThatItCannotUse(String user, String field) {
        assertThatThrownBy(() -> whoIs(user, 1)).isInstanceOf(Failure.class).hasMessageContaining(field);
    }

    private String whoIs(String user, int times) throws IOException {
        Path file = Files.writeString(
                folder.resolve("config"),
                Files.readString(plane.kubeconfig())
                        .replaceFirst("user: \\{token: \"\\w+\"}", Matcher.quoteReplacement("user: " + user)));
        String answer = "";
        Config config = Kubeconfig.find(file, null, Map.of()).config();
        // As ingest and writeback have it.
        config.setHttp2Disable(true);
        try (KubernetesClient client =
                new KubernetesClientBuilder().withConfig(config).build()) {
            for (int i = 0; i < times; i++) {
                try {
                    answer = client.resource(new SelfSubjectReview())
                            .create()
                            .getStatus()
                            .getUserInfo()
                            .toString();
                } catch (KubernetesClientException e) {
                    answer = "HTTP " + e.getCode();
                }
            }
        }
        return answer;
    }

    @Test
    void shouldAskForTheTlsServerNameAndHoldTheCertificateToIt() throws IOException {
        String usual = Files.readString(plane.kubeconfig());
        // The certificate has kubernetes.default and 127.0.0.1, and not localhost.
        Function<String, String> ingest = name -> "ingest --namespaces default " + TestKafka.flags("sni.")
                + " --listen 127.0.0.1:0 --kubeconfig " + folder.resolve(name);
        Files.writeString(folder.resolve("none"), usual.replace("127.0.0.1", "localhost"));
        Files.writeString(
                folder.resolve("right"),
                usual.replace("127.0.0.1", "localhost")
                        .replace("{server:", "{tls-server-name: kubernetes.default, server:"));
        Files.writeString(
                folder.resolve("wrong"), usual.replace("{server:", "{tls-server-name: other.example, server:"));

        try (var right = Product.start(ingest.apply("right"));
                var writeback = Product.start(ingest.apply("right").replaceFirst("ingest", "writeback --dry-run"))) {
            eventually(() -> assertThat(right.request("/readyz").body()).isEqualTo("ok\n"));
            eventually(() -> assertThat(writeback.request("/readyz").status()).isEqualTo(200));
        }
        assertThat(Product.run(ingest.apply("none")).err()).contains("localhost", "tls-server-name");
        assertThat(Product.run(ingest.apply("wrong")).err()).contains("other.example", "tls-server-name");
    }

    @Test
    void shouldTellAPluginOfTheClusterWhatKubectlDoes() throws IOException {
        Path told = folder.resolve("told");
        Path plugin = Files.writeString(folder.resolve("plugin"), """
                #!/bin/sh
                printf '%%s\\n' "$KUBERNETES_EXEC_INFO" > %s
                echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"}}'
                """.formatted(told, token));
        assertThat(plugin.toFile().setExecutable(true)).isTrue();
        Path file = Files.writeString(
                folder.resolve("config"),
                Files.readString(plane.kubeconfig())
                        .replace(
                                "{server:",
                                "{tls-server-name: kubernetes.default, extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a, deep: {list: [1]}}}], server:")
                        .replaceFirst(
                                "user: \\{token: \"\\w+\"}",
                                "user: {exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin, interactiveMode: Never, provideClusterInfo: true}}"));
        plane.kubectl("--kubeconfig", file.toString(), "get", "--raw", "/version");
        JsonNode byKubectl = Json.MAPPER.readTree(told.toFile());
        Files.delete(told);

        Product.start("ingest --namespaces default " + TestKafka.flags("plugin.") + " --kubeconfig " + file)
                .stop();

        assertThat(byKubectl.at("/spec/cluster/config/audience").asText()).isEqualTo("a");
        assertThat(Json.MAPPER.readTree(told.toFile())).isEqualTo(byKubectl);
    }
}
