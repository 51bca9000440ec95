package io.podledger.ingest.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.podledger.model.Failure;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * What came of a request.
 *
 * @param code the HTTP status, or that of a watch's error event; 0 if there was no answer
 * @param why in words that are safe to log
 * @param retryAfter how long the server asks to be left alone
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Reply(
        int code,
        String why,
        @Nullable Duration retryAfter,
        @Nullable Instant date,
        byte[] body) {
    static final int TOO_MANY_REQUESTS = 429;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    static Reply of(HttpResponse<?> response, byte[] body) {
        String seconds = requireNonNullElse(response.header("Retry-After"), "");
        Duration wait = seconds.matches("\\d{1,9}") ? Duration.ofSeconds(Long.parseLong(seconds)) : null;
        return new Reply(
                response.code(),
                describe(response.code()),
                wait == null || wait.compareTo(LONGEST_WAIT) < 0 ? wait : LONGEST_WAIT,
                dateOf(response),
                body);
    }

    static Reply ofCode(int code) {
        return new Reply(code, describe(code), null, null, new byte[0]);
    }

    static Reply unreadable() {
        return new Reply(0, "the server does not answer as a Kubernetes API server does", null, null, new byte[0]);
    }

    // Only an I/O error's message is safe to log: a parser's quotes the object, secrets and all.
    static Reply none(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String why = root instanceof TimeoutException
                ? "no answer"
                : root instanceof CertificateException
                        ? "its certificate is refused: " + root.getMessage()
                                + "; check the kubeconfig's server, tls-server-name and certificate-authority"
                        : root instanceof IOException
                                ? Failure.rootMessage(error)
                                : root.getClass().getSimpleName();
        return new Reply(0, why, null, null, new byte[0]);
    }

    boolean isOk() {
        return code == HttpURLConnection.HTTP_OK;
    }

    /** Its first value, which is missing if the body is not JSON. */
    JsonNode json() {
        return ResponseParser.first(body);
    }

    private static String describe(int code) {
        return switch (code) {
            case HttpURLConnection.HTTP_UNAUTHORIZED -> "the API server refuses the credentials";
            case HttpURLConnection.HTTP_FORBIDDEN -> "this account may not list and watch it";
            case TOO_MANY_REQUESTS -> "the API server asks for fewer requests";
            default -> "HTTP " + code;
        };
    }

    private static @Nullable Instant dateOf(HttpResponse<?> response) {
        try {
            return DateTimeFormatter.RFC_1123_DATE_TIME.parse(
                    requireNonNullElse(response.header("Date"), ""), Instant::from);
        } catch (DateTimeParseException e) {
            return null;
        }
    }
}
