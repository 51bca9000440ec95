package io.podledger.api.route;

import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.podledger.model.Failure;
import java.io.IOException;
import java.util.HashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Reads what a request brings. */
public final class HttpRequests {
    /** Above the 1.5 MiB that etcd stores of one object. */
    static final int MAX_BODY_BYTES = 3 << 20;

    private static final int SMALL_BODY_BYTES = 64 << 10;
    private static final int WAIT_SECONDS = 10;

    /** One for the process, as the heap is. */
    private static final Semaphore LARGE_BODIES = new Semaphore(1, true);

    private HttpRequests() {}

    public static byte[] body(Context context) throws IOException {
        byte[] body = context.req().getInputStream().readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            throw new HttpResponseException(
                    HttpStatus.CONTENT_TOO_LARGE.getCode(), "the body may have at most " + MAX_BODY_BYTES + " bytes");
        }
        return body;
    }

    /** A body's tree can take fifteen times its size, so large ones are made one at a time. Throws a Failure after a long wait. */
    public static <T> T parse(byte[] body, Supplier<T> parser) {
        if (body.length <= SMALL_BODY_BYTES) {
            return parser.get();
        }
        try {
            if (!LARGE_BODIES.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw Failure.unavailable("this server is busy reading other large bodies");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.unavailable("this server is stopping");
        }
        try {
            return parser.get();
        } finally {
            LARGE_BODIES.release();
        }
    }

    // A mistyped filter that was ignored would give a confident answer to another question.
    public static Question question(Context context, Route route) {
        var parameters = new HashMap<>(context.pathParamMap());
        context.queryParamMap().forEach((name, values) -> {
            if (!route.parameters().contains(name)) {
                throw Failure.badInput(
                        "there is no parameter " + name + " here; this route takes " + route.parameters());
            } else if (values.size() > 1) {
                throw Failure.badInput(name + " is given more than once");
            }
            parameters.put(name, values.isEmpty() ? "" : values.get(0));
        });
        return new Question(parameters);
    }
}
