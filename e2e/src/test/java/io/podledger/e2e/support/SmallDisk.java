package io.podledger.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A disk of 400 MB that one process has to itself, and that can be filled under it. */
public final class SmallDisk {
    /** Runs the command, and when that ends, makes room and runs it again. */
    private static final String SCRIPT =
            "mount -t tmpfs -o size=400m small $0; (until [ -e $1 ]; do kill -0 $$ || exit; sleep 0.1; done; fallocate -l $(($(df --output=avail -B1 $0 | tail -1) - 30000000)) $0/filler) & shift; \"$@\"; echo \"exit $?\"; rm $0/filler; exec \"$@\"";

    private final Path disk = Shell.directory("disk");
    private final Path signal = Shell.directory("signal").resolve("fill");

    public SmallDisk() {
        Needs.ofTheMachine(
                Shell.run("", List.of("unshare", "-rm", "true")).exit() == 0, "a small disk needs user namespaces");
    }

    /** Starts a service with its data directory there. */
    public Product launch(String arguments) {
        return Product.launch(Stream.concat(
                        Stream.of("unshare", "-rm", "sh", "-c", SCRIPT, disk.toString(), signal.toString()),
                        Product.command(arguments + " --data-dir " + disk).stream())
                .toList());
    }

    /** Returns when the service has stopped, saying why, and has started again with room. */
    public void fillUnder(Product service) throws IOException {
        Files.createFile(signal);
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(service.log())
                        .containsSubsequence("is full", "make room and start again", "exit 3", "\nKafka  "));
    }
}
