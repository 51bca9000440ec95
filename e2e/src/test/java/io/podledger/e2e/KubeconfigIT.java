package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.authentication.SelfSubjectReview;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.model.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
}
