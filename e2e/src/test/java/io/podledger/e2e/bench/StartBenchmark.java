package io.podledger.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Times {@code up} from a tarball that has just been unpacked. It runs only when named; docs/performance.md has the command. */
class StartBenchmark {
    private static final String FILE = "--from ../examples/nightly-etl.yaml";

    private final Results results = new Results();

    @Test
    void up() throws IOException {
        for (int run = 0; run < Results.RUNS; run++) {
            Path home = Shell.directory("unpacked");
            Shell.run(
                            "",
                            List.of(
                                    "sh",
                                    "-c",
                                    "tar -xzf ../cli/target/podledger-*[0-9].tar.gz --strip-components=1 -C \"$0\"",
                                    home.toString()))
                    .output();
            start("the first start of up --from", home, FILE);
            Log.PATIENTLY.until(() -> Files.exists(home.resolve("classes.jsa")));
            start("a later start of up --from", home, FILE);
            start("a later start of up --demo", home, "--demo");
        }
        results.print();
    }

    private void start(String what, Path home, String source) {
        long began = System.nanoTime();
        try (Product up = Product.launch(
                        List.of("sh", "-c", "exec \"$0/bin/podledger\" up --listen :0 " + source, home.toString()))
                .awaitReady()) {
            results.note(what + ", ms", (double) (System.nanoTime() - began) / 1e6);
            assertThat(up.get("/v1/namespaces").get("items")).isNotEmpty();
            up.stop();
        }
    }
}
