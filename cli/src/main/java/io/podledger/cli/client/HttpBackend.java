package io.podledger.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Route;
import io.podledger.api.table.Items;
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
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Asks a running podledger. It uses HttpURLConnection, which starts far faster than the newer client. */
public final class HttpBackend implements Backend {
    private static final int UNPROCESSABLE = 422;

    private final String server;

    private final Supplier<@Nullable String> token;
    private final @Nullable SSLContext trust;
    private final boolean stale;

    public HttpBackend(String given, @Nullable String token, @Nullable SSLContext trust, boolean stale) {
        this(given, trust, stale, () -> token == null ? null : token.strip());
    }

    private HttpBackend(String given, @Nullable SSLContext trust, boolean stale, Supplier<@Nullable String> token) {
        this.token = token;
        this.trust = trust;
        this.stale = stale;
        String first = token.get();
        if (first != null && !first.matches("\\p{Graph}+")) {
            throw Failure.badInput("the token must be one word");
        }
        server = checked(given);
    }

    /** The token is fetched for each request. */
    public static HttpBackend renewing(
            String given, Supplier<@Nullable String> token, @Nullable SSLContext trust, boolean stale) {
        return new HttpBackend(given, trust, stale, token);
    }

    /** With its scheme, and no slash at its end. */
    public static String checked(String given) {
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
        return url;
    }

    @Override
    public JsonNode get(Route route, Map<String, String> parameters) {
        try {
            return answer(open(route, parameters));
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** The answer's items arrive as the reader asks for them. */
    public <T> T read(Route route, Map<String, String> parameters, Function<JsonNode, T> reader) {
        try (JsonParser json = Json.MAPPER.createParser(body(open(route, parameters), "application/json"))) {
            JsonNode answer = Items.read(json);
            try {
                return reader.apply(answer);
            } catch (Failure e) {
                throw e;
            } catch (RuntimeException e) {
                if (e.getCause() instanceof IOException) {
                    throw Failure.unavailable(
                            "the answer of " + server + " broke off, so what was printed is not all of it");
                }
                throw e;
            }
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** Returns the file's digest. */
    public String download(Route route, Map<String, String> parameters, OutputStream out) throws IOException {
        HttpURLConnection connection = open(route, parameters);
        try (InputStream body = body(connection, "application/vnd.apache.parquet")) {
            body.transferTo(out);
        }
        return requireNonNullElse(connection.getHeaderField(Route.DIGEST_HEADER), "");
    }

    @Override
    public JsonNode fit(Map<String, String> parameters, byte[] manifest) {
        return post(Route.FIT, parameters, manifest);
    }

    public JsonNode post(Route route, Map<String, String> parameters, byte[] manifest) {
        try {
            HttpURLConnection connection = open(route, parameters);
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

    public void delete(Route route, Map<String, String> parameters) {
        try {
            HttpURLConnection connection = open(route, parameters);
            connection.setRequestMethod("DELETE");
            if (connection.getResponseCode() != HttpURLConnection.HTTP_NO_CONTENT) {
                answer(connection);
            }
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
        var asked = new HashMap<>(parameters);
        asked.putAll(stale ? Map.of("stale", "true") : Map.of());
        var connection = (HttpURLConnection)
                URI.create(server + route.target(asked)).toURL().openConnection();
        // A redirect could take the token elsewhere.
        connection.setInstanceFollowRedirects(false);
        String current = token.get();
        if (current != null) {
            connection.setRequestProperty("Authorization", "Bearer " + current);
        }
        if (trust != null && connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(trust.getSocketFactory());
        }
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
        if (type.startsWith(expectedType) && (status / 100 == 2 || status == HttpURLConnection.HTTP_CONFLICT)) {
            return status == HttpURLConnection.HTTP_CONFLICT
                    ? connection.getErrorStream()
                    : connection.getInputStream();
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
        return Failure.unavailable("cannot reach " + server + " (" + why + "): "
                + (error instanceof javax.net.ssl.SSLHandshakeException
                        ? "check --certificate-authority"
                        : "start `podledger up`, or give --server URL"));
    }
}
