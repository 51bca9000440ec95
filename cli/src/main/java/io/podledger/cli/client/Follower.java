package io.podledger.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Route;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows a stream of server-sent events, and takes it up again after the last event when it breaks. */
public final class Follower {
    private static final long RETRY_MILLIS = 1000;

    @FunctionalInterface
    public interface Listener {
        /** Returns whether to go on. */
        boolean onEvent(String event, JsonNode data);
    }

    private final HttpBackend server;
    private final Consumer<String> notes;
    private @Nullable String lastId;
    private boolean connected;

    public Follower(HttpBackend server, Consumer<String> notes) {
        this.server = server;
        this.notes = notes;
    }

    /** A server that was never reached is a failure; one that goes away is waited for. */
    public void follow(Route route, Map<String, String> parameters, Listener listener) throws InterruptedException {
        var asked = new HashMap<>(parameters);
        while (true) {
            try (BufferedReader lines = server.stream(route, asked)) {
                if (!read(lines, listener)) {
                    return;
                }
            } catch (Failure e) {
                if (lastId == null || e.cause() != Failure.Cause.UNAVAILABLE) {
                    throw e;
                }
            } catch (IOException e) {
                // The connection broke in mid-stream.
            }
            if (connected) {
                notes.accept("the stream broke off; it will go on from where it was");
            }
            connected = false;
            if (lastId != null) {
                asked.put("after", lastId);
            }
            Thread.sleep(RETRY_MILLIS);
        }
    }

    private boolean read(BufferedReader lines, Listener listener) throws IOException {
        var fields = new HashMap<String, String>();
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            int colon = line.indexOf(": ");
            if (colon > 0) {
                fields.put(line.substring(0, colon), line.substring(colon + 2));
            } else if (line.isEmpty() && fields.containsKey("data")) {
                connected = true;
                lastId = fields.getOrDefault("id", lastId);
                if (!listener.onEvent(fields.getOrDefault("event", ""), Json.MAPPER.readTree(fields.get("data")))) {
                    return false;
                }
                fields.clear();
            }
        }
        return true;
    }
}
