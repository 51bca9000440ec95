package io.podledger.api;

import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.podledger.api.access.Access;
import io.podledger.api.access.Endpoint;
import io.podledger.api.metrics.Exposition;
import io.podledger.api.route.Problems;
import io.podledger.model.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** Serves the probes and the metrics, and the ledger where the process has one. */
public final class HttpServer implements AutoCloseable {
    private final Javalin javalin;
    private final Endpoint endpoint;
    private final SslContextFactory.Server tls = new SslContextFactory.Server();

    public HttpServer(Endpoint endpoint, Probes probes, PrometheusMeterRegistry meters, @Nullable LedgerRoutes ledger) {
        this.endpoint = endpoint;
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.startupWatcherEnabled = false;
            config.http.prefer405over404 = true;
            config.jetty.addConnector(this::connector);
            RoutesConfig routes = config.routes;
            Problems.register(routes);
            routes.before(context ->
                    context.header("X-Content-Type-Options", "nosniff").header("Cache-Control", "no-store"));
            routes.get("/livez", context -> probe(context, probes.live(), List::of));
            routes.get("/readyz", context -> probe(context, probes.ready(), probes.problems()));
            routes.get("/metrics", context -> {
                Access.Scrape scrape = endpoint.access().scraperOf(context);
                context.contentType("text/plain; version=0.0.4; charset=utf-8")
                        .result((scrape.ofTheProcess() ? meters.scrape() : "")
                                + (ledger == null ? "" : Exposition.of(ledger.gauges(scrape))));
            });
            if (ledger != null) {
                ledger.register(routes, endpoint.access());
                WebPage.register(routes);
            }
        });
        javalin.start();
    }

    private Connector connector(Server server, HttpConfiguration http) {
        var plain = new HttpConnectionFactory(http);
        ServerConnector connector;
        if (endpoint.tls() == null) {
            connector = new ServerConnector(server, plain);
        } else {
            tls.setSslContext(endpoint.tls().get());
            // A kubelet probes by address, which no certificate names.
            http.addCustomizer(new SecureRequestCustomizer(false));
            connector = new ServerConnector(server, tls, plain);
            // Before the handshake: with a certificate that has expired, no request would ever arrive.
            connector.addBean(new org.eclipse.jetty.io.SelectorManager.AcceptListener() {
                @Override
                public void onAccepting(SelectableChannel channel) {
                    renewCertificate();
                }
            });
        }
        try {
            connector.open(endpoint.socket());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return connector;
    }

    private void renewCertificate() {
        SSLContext current = endpoint.tls() == null ? null : endpoint.tls().get();
        if (current != null && !current.equals(tls.getSslContext())) {
            try {
                tls.reload(factory -> factory.setSslContext(current));
            } catch (Exception e) {
                throw new IllegalStateException("the new certificate could not be taken up", e);
            }
        }
    }

    /** A probe needs no token, so the reason, which can name a cluster, is only for a caller who may see everything. */
    private void probe(Context context, Supplier<Optional<String>> check, Supplier<List<String>> problems) {
        boolean told = seesAll(context);
        List<String> causes = told ? problems.get() : List.of();
        check.get().ifPresent(wrong -> {
            throw Failure.unavailable(
                    told
                            ? Stream.concat(Stream.of(wrong), causes.stream())
                                    .distinct()
                                    .collect(Collectors.joining("; "))
                            : "the check failed");
        });
        context.result(Stream.concat(Stream.of("ok"), causes.stream()).collect(Collectors.joining("\n", "", "\n")));
    }

    private boolean seesAll(Context context) {
        try {
            return endpoint.access().grantOf(context).isUnconfined();
        } catch (HttpResponseException | Failure e) {
            return false;
        }
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
