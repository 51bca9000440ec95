package io.podledger.e2e.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.podledger.e2e.node.PodLife.Sighting;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The oracle: a watch of all pods through kubectl, with the time at which each change came. */
final class PodWatch implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final List<Sighting> sightings = new CopyOnWriteArrayList<>();
    private final Path log;
    private final Process kubectl;
    private final Thread reader = new Thread(this::read, "pod-watch");

    PodWatch(Node node) throws IOException {
        log = node.directory().resolve("watch.log");
        kubectl = new ProcessBuilder(
                        node.command(List.of("kubectl", "get", "--raw", "/api/v1/pods?watch&resourceVersion=0")))
                .redirectError(node.directory().resolve("watch-errors.log").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(kubectl::destroyForcibly));
        reader.setDaemon(true);
        reader.start();
    }

    /** All that a namespace has had, the oldest first. */
    List<PodLife> pods(String namespace) {
        assertThat(reader.isAlive()).as("the watch goes on; see %s", log).isTrue();
        return sightings.stream()
                .filter(seen -> seen.pod().at("/metadata/namespace").asText().equals(namespace))
                .collect(groupingBy(seen -> seen.pod().at("/metadata/uid"), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(PodLife::new)
                .toList();
    }

    private void read() {
        try (BufferedReader events = kubectl.inputReader(UTF_8);
                var copy = Files.newBufferedWriter(log)) {
            for (String line = events.readLine(); line != null; line = events.readLine()) {
                Instant now = Instant.now();
                JsonNode event = JSON.readTree(line);
                sightings.add(new Sighting(now, event.get("type").asText().equals("DELETED"), event.get("object")));
                copy.write(now + " " + line + "\n");
                copy.flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        // By its handle, so that the pipe stays open until it has been read.
        kubectl.toHandle().destroyForcibly();
        kubectl.onExit().join();
    }
}
