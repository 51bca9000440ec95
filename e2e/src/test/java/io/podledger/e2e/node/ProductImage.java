package io.podledger.e2e.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.Product;
import io.podledger.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The built archive as an image, with the Dockerfile's user, environment and entrypoint. It has no class archive. */
final class ProductImage {
    static final String NAME = "podledger:local";

    private ProductImage() {}

    static void load(Node node) throws IOException {
        var image = new JavaImage(node);
        image.run(
                "mkdir opt/podledger; tar -xzf \"$(ls -t \"$1\"/podledger-*.tar.gz | head -1)\" -C opt/podledger --strip-components=1",
                Product.JAR.getParent().toString());
        image.run("mkdir -m 775 data; chown 10001:0 data");

        List<String> dockerfile = Files.readAllLines(Path.of("../Dockerfile"));
        List<String> environment = Stream.concat(
                        Stream.of("JAVA_HOME=" + JavaImage.JAVA_HOME),
                        Stream.of(last("ENV", dockerfile)
                                .replace("$PATH", JavaImage.PATH)
                                .split(" ", -1)))
                .toList();
        image.load(
                NAME,
                Map.of(
                        "User", last("USER", dockerfile),
                        "Env", environment,
                        "Entrypoint", Json.read(last("ENTRYPOINT", dockerfile).getBytes(UTF_8), JsonNode.class),
                        "Cmd", Json.read(last("CMD", dockerfile).getBytes(UTF_8), JsonNode.class)));
    }

    private static String last(String instruction, List<String> dockerfile) {
        return dockerfile.stream()
                .filter(line -> line.startsWith(instruction + " "))
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .substring(instruction.length() + 1);
    }
}
