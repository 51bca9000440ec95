package io.podledger.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.cli.Main;
import io.podledger.e2e.render.RenderFamily;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.model.GroupKind;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built product, with one more folder of classes and one more line in the registry. */
class NewKindIT {
    private static final String RENDER = """
            apiVersion: example.com/v1
            kind: Render
            metadata: {name: film, namespace: studio}
            spec: {workers: 3, worker: {containers: [{name: main, resources: {requests: {cpu: 2}}}]}}
            status: {phase: Done}
            """;

    @TempDir
    Path folder;

    @Test
    void shouldReadStoreAndAnnounceAKindThatOnlyItsFolderKnows() throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(KindFamily.class.getName()), RenderFamily.class.getName());
        Path manifest = Files.writeString(folder.resolve("render.yaml"), RENDER);

        assertThat(Shell.run("", command("fit -o json -f " + manifest + " --from " + manifest))
                        .output())
                .contains("\"requests.millicpu\": 6000");
        try (Product up = Product.launch(command("up --listen 127.0.0.1:0 --from " + manifest))
                .awaitReady()) {
            Product.eventually(() -> assertThat(up.get("/v1/completions").get("items"))
                    .extracting(run ->
                            run.get("kind").asText() + " " + run.get("outcome").asText())
                    .containsExactly("Render succeeded"));
            assertThat(up.kind(GroupKind.parse("Render.example.com"))).isEqualTo("live");
            up.stop();
        }
    }

    private List<String> command(String arguments) {
        String classes =
                String.join(File.pathSeparator, Product.JAR.toString(), "target/test-classes", folder.toString());
        return Product.java(
                Stream.concat(Stream.of("-cp", classes, Main.class.getName()), Stream.of(arguments.split(" ", -1))));
    }
}
