package io.podledger.ingest.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.model.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeconfigTest {
    private static final String VALID = """
            current-context: arn:aws:eks:eu:1:cluster/prod
            clusters: [{name: k, cluster: {server: "https://127.0.0.1:1"}}]
            contexts:
              - {name: "arn:aws:eks:eu:1:cluster/prod", context: {cluster: k}}
              - {name: dangling, context: {cluster: missing}}
            """;

    @TempDir
    Path home;

    @Test
    void shouldNotGuessAnAddress() {
        assertThatThrownBy(() -> Kubeconfig.find(null, null, Map.of("HOME", home.toString())))
                .hasMessageStartingWith("found no kubeconfig");
    }

    @Test
    void shouldFollowTheVariableAndNameTheClusterAfterItsContext() throws IOException {
        Kubeconfig found = Kubeconfig.find(
                null, null, Map.of("KUBECONFIG", home.resolve("absent") + File.pathSeparator + file(VALID)));
        assertThat(found.name()).isEqualTo("prod");
        assertThat(found.config().getMasterUrl()).startsWith("https://127.0.0.1:1");
    }

    @ParameterizedTest
    @CsvSource({"typo,has no context typo", "dangling,names no server"})
    void shouldNotFallBackOnAnotherContextOrServer(String context, String message) throws IOException {
        Path file = file(VALID);
        assertThatThrownBy(() -> Kubeconfig.find(file, context, Map.of())).hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "users: [token: hunter2", "kind: Config"})
    void shouldRefuseABadFileWithoutQuotingIt(String content) throws IOException {
        Path file = file(content);
        assertThatThrownBy(() -> Kubeconfig.find(file, null, Map.of()))
                .isInstanceOf(Failure.class)
                .hasMessageNotContaining("hunter2");
    }

    private Path file(String content) throws IOException {
        return Files.writeString(home.resolve("config"), content);
    }
}
