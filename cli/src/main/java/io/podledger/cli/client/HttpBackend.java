package io.podledger.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.Route;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.event.Event;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Asks a running podledger. It uses HttpURLConnection, which starts far faster than the newer client. */
public final class HttpBackend implements Backend {
    private static final int UNPROCESSABLE = 422;

    private final String server;

    public HttpBackend(String given) {
        String url = (given.contains("://") ? given : "http://" + given).replaceAll("/+$", "");
        boolean valid;
        try {
            var parsed = new URI(url);
            valid = parsed.getHost() != null
                    && parsed.getPort() <= 65_535
                    && parsed.getScheme().matches("https?");
        } catch (URISyntaxException e) {
            valid = false;
        }
        if (!valid) {
            throw Failure.badInput("--server must be a URL such as http://127.0.0.1:8080, not '" + given + "'");
        }
        server = url;
    }

    @Override
    public JsonNode get(Route route, Map<String, String> parameters) {
        try {
            return answer(open(route, parameters));
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    @Override
    public JsonNode fit(Map<String, String> parameters, byte[] manifest) {
        try {
            HttpURLConnection connection = open(Route.FIT, parameters);
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            try (OutputStream body = connection.getOutputStream()) {
                body.write(manifest);
            }
            return answer(connection);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    BufferedReader stream(Route route, Map<String, String> parameters) {
        try {
            HttpURLConnection connection = open(route, parameters);
            // The server speaks every few seconds, so silence means that the connection is dead.
            connection.setReadTimeout((int) Event.MAX_SILENCE.toMillis());
            return new BufferedReader(new InputStreamReader(body(connection, "text/event-stream"), UTF_8));
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private HttpURLConnection open(Route route, Map<String, String> parameters) throws IOException {
        String path = route.path();
        var query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (var parameter : new TreeMap<>(parameters).entrySet()) {
            String value = URLEncoder.encode(parameter.getValue(), UTF_8).replace("+", "%20");
            if (route.parameters().contains(parameter.getKey())) {
                query.add(parameter.getKey() + "=" + value);
            } else {
                path = path.replace("{" + parameter.getKey() + "}", value);
            }
        }
        var connection =
                (HttpURLConnection) URI.create(server + path + query).toURL().openConnection();
        connection.setConnectTimeout(5_000);
        connection.setReadTimeout(60_000);
        return connection;
    }

    private JsonNode answer(HttpURLConnection connection) throws IOException {
        try (InputStream body = body(connection, "application/json")) {
            return Json.MAPPER.readTree(body);
        }
    }

    private InputStream body(HttpURLConnection connection, String expectedType) throws IOException {
        int status = connection.getResponseCode();
        String type = requireNonNullElse(connection.getContentType(), "");
        if (status == HttpURLConnection.HTTP_OK && type.startsWith(expectedType)) {
            return connection.getInputStream();
        } else if (!type.startsWith("application/problem+json")) {
            throw Failure.unavailable(
                    server + " does not answer as podledger does (HTTP " + status + "): check --server");
        }
        try (InputStream body = connection.getErrorStream()) {
            String detail = Json.MAPPER.readTree(body).path("detail").asText();
            if (status == HttpURLConnection.HTTP_NOT_FOUND) {
                throw Failure.notFound(detail);
            } else if (status == UNPROCESSABLE) {
                throw Failure.outOfRange(detail);
            }
            throw status < HttpURLConnection.HTTP_INTERNAL_ERROR
                    ? Failure.badInput(detail)
                    : Failure.unavailable(detail);
        }
    }

    private Failure unreachable(IOException error) {
        String why = error instanceof UnknownHostException ? "unknown host" : Failure.rootMessage(error);
        return Failure.unavailable(
                "cannot reach " + server + " (" + why + "): start `podledger up`, or give --server URL");
    }
}
