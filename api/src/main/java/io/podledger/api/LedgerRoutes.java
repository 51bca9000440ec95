package io.podledger.api;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.util.HashMap;

/** Binds the routes to HTTP. */
final class LedgerRoutes {
    private LedgerRoutes() {}

    static void register(RoutesConfig routes, Queries queries) {
        for (Route route : Route.values()) {
            routes.get(
                    route.path(),
                    context -> context.contentType("application/json")
                            .result(Json.write(queries.answer(route, question(context, route)))));
        }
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
