package io.podledger.e2e.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Instant;
import java.util.Optional;

/** A client of server-sent events. */
public final class EventReader implements AutoCloseable {
    private final HttpURLConnection connection;
    private final BufferedReader lines;
    private String lastId;

    public EventReader(String url, String lastEventId) throws IOException {
        this(url, lastEventId, null);
    }

    public EventReader(String url, String lastEventId, String token) throws IOException {
        connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setReadTimeout((int) Product.PATIENCE.toMillis());
        Optional.ofNullable(lastEventId).ifPresent(id -> connection.setRequestProperty("Last-Event-ID", id));
        Optional.ofNullable(token)
                .ifPresent(given -> connection.setRequestProperty("Authorization", "Bearer " + given));
        lines = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
    }

    /** The data of the next event of that name. */
    public JsonNode next(String name) throws IOException {
        Instant deadline = Instant.now().plus(Product.PATIENCE);
        String event = "";
        for (String line = lines.readLine();
                line != null && Instant.now().isBefore(deadline);
                line = lines.readLine()) {
            if (line.startsWith("event: ")) {
                event = line.substring(7);
            } else if (line.startsWith("id: ")) {
                lastId = line.substring(4);
            } else if (line.startsWith("data: ") && event.equals(name)) {
                return Json.MAPPER.readTree(line.substring(6));
            }
        }
        throw new AssertionError("no " + name + " event came");
    }

    public String lastId() {
        return lastId;
    }

    @Override
    public void close() {
        connection.disconnect();
    }
}
