package io.podledger.api;

import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.util.JavalinException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.podledger.model.Failure;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the probes and the metrics, and the ledger where the process has one. */
public final class HttpServer implements AutoCloseable {
    private final Javalin javalin;

    /** Throws a Failure if the address cannot be bound. Port 0 takes any free port. */
    public HttpServer(
            String host, int port, Probes probes, PrometheusMeterRegistry meters, @Nullable LedgerRoutes ledger) {
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.startupWatcherEnabled = false;
            config.http.prefer405over404 = true;
            RoutesConfig routes = config.routes;
            Problems.register(routes);
            routes.before(context ->
                    context.header("X-Content-Type-Options", "nosniff").header("Cache-Control", "no-store"));
            routes.get("/livez", context -> probe(context, probes.live()));
            routes.get("/readyz", context -> probe(context, probes.ready()));
            routes.get(
                    "/metrics",
                    context -> context.contentType("text/plain; version=0.0.4; charset=utf-8")
                            .result(meters.scrape()));
            if (ledger != null) {
                ledger.register(routes);
            }
        });
        try {
            javalin.start(host, port);
        } catch (JavalinException e) {
            throw Failure.badInput("cannot listen on " + host + ":" + port + ": " + Failure.rootMessage(e));
        }
    }

    public int port() {
        return javalin.port();
    }

    private static void probe(Context context, Supplier<Optional<String>> check) {
        check.get().ifPresent(wrong -> {
            throw Failure.unavailable(wrong);
        });
        context.result("ok\n");
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
