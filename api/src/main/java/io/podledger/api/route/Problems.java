package io.podledger.api.route;

import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns failures into RFC 9457 problem documents. */
public final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    public static final String TYPE = "application/problem+json";

    private record Document(String type, String title, int status, String detail) {}

    private Problems() {}

    public static void register(io.javalin.config.RoutesConfig routes) {
        routes.exception(
                Failure.class,
                (failure, context) -> send(context, statusOf(failure), String.valueOf(failure.getMessage())));
        routes.exception(
                HttpResponseException.class,
                (error, context) ->
                        send(context, HttpStatus.forStatus(error.getStatus()), String.valueOf(error.getMessage())));
        routes.exception(Exception.class, (error, context) -> {
            LOG.error("A request failed: path={}", context.path().replaceFirst("(/admission)/.*", "$1"), error);
            send(context, HttpStatus.INTERNAL_SERVER_ERROR, "the request failed; the server's log has the cause");
        });
    }

    /** What another instance's refusal means for our own caller, whose token was good here. */
    public static Failure failureOf(int status, String address, String detail) {
        return switch (HttpStatus.forStatus(status)) {
            case BAD_REQUEST -> Failure.badInput(detail);
            case NOT_FOUND -> Failure.notFound(detail);
            case UNPROCESSABLE_CONTENT -> Failure.outOfRange(detail);
            case SERVICE_UNAVAILABLE -> Failure.unavailable(detail);
            default -> Failure.unavailable("the instance at " + address + " answered this one with HTTP " + status);
        };
    }

    private static HttpStatus statusOf(Failure failure) {
        return switch (failure.cause()) {
            case BAD_INPUT -> HttpStatus.BAD_REQUEST;
            case DENIED -> HttpStatus.FORBIDDEN;
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case OUT_OF_RANGE -> HttpStatus.UNPROCESSABLE_CONTENT;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
        };
    }

    private static void send(Context context, HttpStatus status, String detail) {
        if (status == HttpStatus.SERVICE_UNAVAILABLE) {
            context.header("Retry-After", "1");
        } else if (status == HttpStatus.UNAUTHORIZED) {
            context.header("WWW-Authenticate", "Bearer");
        }
        context.status(status)
                .contentType(TYPE)
                .result(Json.write(new Document("about:blank", status.getMessage(), status.getCode(), detail)));
    }
}
