package io.podledger.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import com.fasterxml.jackson.databind.JsonNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.query.Books;
import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.Gauges;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.Viewer;
import io.podledger.api.access.Access;
import io.podledger.api.table.FocusTable;
import io.podledger.api.table.ReportTable;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.internal.billing.Terms;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what a request brings. */
final class HttpRequests {
/** Above the 1.5 MiB that etcd stores of one object. */
    static final int MAX_BODY_BYTES = 3 << 20;

private HttpRequests() {}

    static byte[] body(Context context) throws IOException {
        byte[] body = context.req().getInputStream().readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            throw new HttpResponseException(
                    HttpStatus.CONTENT_TOO_LARGE.getCode(), "the body may have at most " + MAX_BODY_BYTES + " bytes");
        }
        return body;
    }

// A mistyped filter that was ignored would give a confident answer to another question.
    static Question question(Context context, Route route) {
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
    }}
