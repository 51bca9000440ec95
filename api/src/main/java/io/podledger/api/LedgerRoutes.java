package io.podledger.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.query.usage.Gauges;
import io.podledger.api.access.Access;
import io.podledger.api.admission.ReservationRoutes;
import io.podledger.api.metrics.CostGauges;
import io.podledger.api.peer.PeerSettings;
import io.podledger.api.peer.Peers;
import io.podledger.api.peer.RoutedPartitions;
import io.podledger.api.route.HttpRequests;
import io.podledger.api.route.Problems;
import io.podledger.api.route.Queries;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.api.route.Statements;
import io.podledger.api.stream.EventStreams;
import io.podledger.api.table.FocusTable;
import io.podledger.history.History;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds the routes to HTTP, and sends a question about one namespace to an instance that has it. */
public record LedgerRoutes(
        RoutedPartitions partitions,
        PeerSettings settings,
        EventStreams streams,
        InstantSource clock,
        QueryLimiter heavy,
        Clusters clusters,
        @Nullable ReservationRoutes reservations,
        Supplier<BillingTerms> terms,
        History history,
        CostGauges costs) {

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Reply(int status, String type, byte[] body) {}

    /** For this process's own use: it sees everything. */
    public Queries queries() {
        return new Queries(new QueryRouter(partitions, clock), history);
    }

    void register(RoutesConfig routes, Access access) {
        if (reservations != null) {
            reservations.register(
                    routes,
                    access,
                    partitions,
                    grant -> new QueryRouter(partitions, clock, grant, clusters).under(terms.get()));
        }
        for (Route route : EnumSet.complementOf(EnumSet.copyOf(ReservationRoutes.ROUTES))) {
            switch (route.style()) {
                case GET -> routes.get(route.path(), context -> answer(route, context, access.grantOf(context), null));
                case POST ->
                    routes.post(
                            route.path(),
                            context -> answer(route, context, access.grantOf(context), HttpRequests.body(context)));
                case DELETE -> throw new IllegalStateException(route + " writes");
                case STREAM ->
                    routes.get(
                            route.path(),
                            context -> streams.serve(
                                    route,
                                    HttpRequests.question(context, route),
                                    context,
                                    () -> new Queries(
                                            new QueryRouter(partitions, clock, access.grantOf(context), clusters)
                                                    .under(terms.get()),
                                            history),
                                    namespaces -> access.reconsider(context, namespaces)));
            }
        }
        routes.post(Peers.ASK_PATH + "{name}", context -> {
            requireAnInstance(access, context);
            context.contentType("application/json").result(Json.write(ask(context)));
        });
        routes.get(PeerSettings.PATH, context -> {
            requireAnInstance(access, context);
            context.contentType("application/json").result(Json.write(settings.own()));
        });
        for (String document : List.of("/openapi.yaml", "/asyncapi.yaml", "/schemas.yaml")) {
            routes.get(
                    document,
                    context -> context.contentType("application/yaml")
                            .result(requireNonNull(LedgerRoutes.class.getResourceAsStream("/contract" + document))));
        }
    }

    /** Of the partitions that this instance owns, so that no series comes from two. */
    List<Gauges.Point> gauges(Access.Scrape scrape) {
        var points =
                new ArrayList<>(scrape.ofTheProcess() ? partitions.streams().gauges() : List.of());
        var viewer = new Viewer(scrape.grant(), clock.instant());
        IntStream.range(0, partitions.count())
                .filter(partitions.streams()::owns)
                .forEach(partition -> {
                    try {
                        points.addAll(partitions.read(partition, replica -> Gauges.of(replica, viewer, terms.get())));
                    } catch (Failure moving) {
                        // Its series are absent meanwhile, which is not zero.
                    }
                });
        if (scrape.grant().isUnconfined() && partitions.streams().owns(0)) {
            points.addAll(costs.of(new QueryRouter(partitions, clock).under(terms.get()), history));
        }
        return points;
    }

    private static void requireAnInstance(Access access, Context context) {
        if (!access.grantOf(context).isUnconfined()) {
            throw new Failure(Failure.Cause.DENIED, "this route is for other instances");
        }
    }

    private Object ask(Context context) throws IOException {
        byte[] body = HttpRequests.body(context);
        try {
            return partitions.answer(context.pathParam("name"), Json.read(body, Peers.Inquiry.class));
        } catch (UncheckedIOException | IllegalArgumentException e) {
            throw Failure.unavailable("this instance cannot read that question: is it of another release?");
        }
    }

    private void answer(Route route, Context context, Grant grant, byte @Nullable [] body) {
        Question put = HttpRequests.question(context, route);
        LongAnswers.Format format = put.choice("format", LongAnswers.Format.class);
        Question question =
                format == LongAnswers.Format.FOCUS ? new Question(FocusTable.asking(put.parameters())) : put;
        RoutedPartitions asked = partitions.asked(question.isTrue("stale"), context.header(Peers.FORWARDED) != null);
        var queries = new Queries(new QueryRouter(asked, clock, grant, clusters).under(terms.get()), history);

        // By this the page knows that a token's rights have changed.
        context.header("Podledger-Grant", summary(grant));
        if (route == Route.REPORT || route == Route.EXPORT_DAY) {
            heavy.pass(route, question, () -> LongAnswers.send(context, route, question, format, queries.past));
            return;
        }
        Function<Question, Reply> here = own -> heavy.pass(
                route,
                own,
                () -> new Reply(
                        HttpStatus.OK.getCode(),
                        "application/json",
                        Json.write(
                                body == null
                                        ? queries.answer(route, own)
                                        : switch (route) {
                                            case STATEMENT -> Statements.of(queries.past, own, body);
                                            case MANIFEST_NAMESPACES -> queries.namespacesIn(own, body);
                                            default -> queries.fit(own, body);
                                        })));
        Reply reply = queries.home(route, question)
                .map(home -> {
                    Question pinned = question.with("cluster", home.cluster());
                    return QueryRouter.await(asked.fromHolders(
                            asked.partitionOf(home),
                            () -> CompletableFuture.completedFuture(pinned).thenApply(here),
                            address -> asked.peers()
                                    .forward(address, context, route, pinned, body)
                                    .thenApply(response -> relayed(address, response))));
                })
                .orElseGet(() -> here.apply(question));
        context.status(reply.status).contentType(reply.type).result(reply.body);
    }

    private static String summary(Grant grant) {
        if (grant.isUnconfined()) {
            return "all";
        }
        return grant.scopes().size() == 1 && grant.scopes().get(0).namespace() == null
                ? "cluster"
                : Integer.toHexString(grant.hashCode());
    }

    private static Reply relayed(String address, HttpResponse<byte[]> response) {
        if (!response.headers().firstValue("Content-Type").orElse("").matches("application/(problem\\+)?json.*")) {
            throw Failure.unavailable("the instance at " + address + " does not answer as podledger does");
        } else if (response.statusCode() == HttpStatus.SERVICE_UNAVAILABLE.getCode()) {
            throw Failure.unavailable(
                    Json.read(response.body(), JsonNode.class).path("detail").asText());
        }
        return new Reply(
                response.statusCode(),
                response.statusCode() == HttpStatus.OK.getCode() ? "application/json" : Problems.TYPE,
                response.body());
    }
}
