package io.podledger.api;

import static java.util.Objects.requireNonNull;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;

/** Binds the routes to HTTP. */
public record LedgerRoutes(Queries queries, EventStreams streams) {
    /** Above the 1.5 MiB that etcd stores of one object. */
    static final int MAX_BODY_BYTES = 3 << 20;

    void register(RoutesConfig routes) {
        for (Route route : Route.values()) {
            switch (route.style()) {
                case GET ->
                    routes.get(
                            route.path(), context -> reply(context, queries.answer(route, question(context, route))));
                case POST ->
                    routes.post(
                            route.path(),
                            context -> reply(context, queries.fit(question(context, route), body(context))));
                case STREAM ->
                    routes.get(route.path(), context -> streams.serve(route, question(context, route), context));
            }
        }
        for (String document : List.of("/openapi.yaml", "/asyncapi.yaml", "/schemas.yaml")) {
            routes.get(
                    document,
                    context -> context.contentType("application/yaml")
                            .result(requireNonNull(LedgerRoutes.class.getResourceAsStream("/contract" + document))));
        }
    }

    private static void reply(Context context, Object answer) {
        context.contentType("application/json").result(Json.write(answer));
    }

    private static byte[] body(Context context) throws IOException {
        byte[] body = context.req().getInputStream().readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            throw new HttpResponseException(
                    HttpStatus.CONTENT_TOO_LARGE.getCode(), "the body may have at most " + MAX_BODY_BYTES + " bytes");
        }
        return body;
    }

    // A mistyped filter that was ignored would give a confident answer to another question.
    private static Question question(Context context, Route route) {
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
