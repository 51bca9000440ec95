package io.podledger.api.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.ReservationQueries.Ruling;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.aggregate.streams.RequestLog;
import io.podledger.api.access.Access;
import io.podledger.api.access.Caller;
import io.podledger.api.access.Right;
import io.podledger.api.peer.RoutedPartitions;
import io.podledger.api.route.HttpRequests;
import io.podledger.api.route.Queries;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.history.History;
import io.podledger.kinds.chart.Hook;
import io.podledger.kinds.declared.DeclaredKind;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes that write to the log: reserving, releasing, and the webhook. */
public record ReservationRoutes(RequestLog log, Webhook webhook, RecentAdmissions recent) {
    public static final Set<Route> ROUTES = Set.of(Route.RESERVE, Route.RELEASE, Route.ADMISSION);

    private static final Duration USUAL_TTL = Duration.ofMinutes(2);
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    public void register(
            RoutesConfig routes, Access access, RoutedPartitions partitions, Function<Grant, QueryRouter> booksFor) {
        BiFunction<Context, Right, LoggedRequests> requests = (context, right) -> {
            Caller caller = access.callerOf(context).with(right);

            return new LoggedRequests(log, booksFor.apply(caller.grant()), caller);
        };
        routes.post(Route.RESERVE.path(), context -> reserve(context, requests.apply(context, Right.RESERVE)));
        routes.delete(Route.RELEASE.path(), context -> release(context, requests.apply(context, Right.RESERVE)));
        for (String path : List.of(Route.ADMISSION.path(), Route.ADMISSION.path() + "/{token}")) {
            routes.post(
                    path, context -> webhook.admit(context, requests.apply(context, Right.ADMIT), recent, partitions));
        }
    }

    private static void reserve(Context context, LoggedRequests requests) throws IOException {
        Question question = HttpRequests.question(context, Route.RESERVE);
        var queries = new Queries(requests.router(), History.NONE);
        NamespaceKey key = requests.router().grant().require(queries.namespace(question));
        Duration ttl = ttlOf(question);
        List<Manifests.Entry> entries = queries.manifests(question, HttpRequests.body(context));
        entries.stream()
                .filter(entry -> Kinds.takesRoom(entry.object())
                        && Hook.of(entry.submitted()).isEmpty())
                .forEach(ReservationRoutes::requireReservable);
        List<KubeObject> manifests =
                entries.stream().map(Manifests.Entry::submitted).toList();
        Ruling ruling = requests.reserve(key, manifests, ttl, PATIENCE);
        if (ruling.outcome() == Decision.Outcome.NOT_FOUND) {
            throw Failure.notFound("there is no namespace " + key.namespace() + " in cluster " + key.cluster());
        } else if (ruling.outcome() == Decision.Outcome.CANNOT_TELL) {
            throw Failure.unavailable("nothing is reserved: " + reasonOf(ruling.answer()));
        }
        ObjectNode answer =
                Json.MAPPER.createObjectNode().put("cluster", key.cluster()).put("namespace", key.namespace());
        answer.setAll((ObjectNode) Json.tree(
                AppRef.of(manifests.get(0).kind(), manifests.get(0).meta().name())));
        answer.setAll((ObjectNode) requireNonNull(ruling.answer()));
        context.status(ruling.outcome() == Decision.Outcome.DONE ? HttpStatus.CREATED : HttpStatus.CONFLICT)
                .contentType("application/json")
                .result(Json.write(answer));
    }

    private static void release(Context context, LoggedRequests requests) {
        Question question = HttpRequests.question(context, Route.RELEASE);
        NamespaceKey key =
                requests.router().grant().require(new Queries(requests.router(), History.NONE).namespace(question));
        String typed = question.name("kind");
        String name = question.name("name");
        // A kind without its group may be either of two, and a name is seldom reserved for both.
        List<AppRef> meant = DeclaredKind.allWith(
                        requests.router().source(key.cluster()).kinds())
                .stream()
                .map(KindSpec::groupKind)
                .filter(kind -> kind.answersTo(typed))
                .map(kind -> AppRef.of(kind, name))
                .toList();
        if (requests.release(key, meant, PATIENCE).outcome() != Decision.Outcome.DONE) {
            throw Failure.notFound(
                    "there is no reservation for " + typed + "/" + name + " in namespace " + key.namespace());
        }
        context.status(HttpStatus.NO_CONTENT);
    }

    /** Nothing would take these over, so they would count twice. */
    private static void requireReservable(Manifests.Entry entry) {
        KubeObject manifest = entry.object();
        AppRef name = AppRef.of(manifest.kind(), manifest.meta().name());
        Holding holding = Kinds.contributionOf(manifest).holding();
        if (entry.hasNoNameYet()) {
            throw Failure.badInput("a reservation is for a name: give one in place of generateName");
        } else if (Kinds.has(manifest.kind(), Trait.SCHEDULE)) {
            throw Failure.badInput(name + " is a schedule: reserve for one of its runs");
        } else if (holding != null && !holding.application().equals(name)) {
            throw Failure.badInput(name + " is part of " + holding.application() + ": reserve for that");
        }
    }

    private static Duration ttlOf(Question question) {
        String text = question.optional("ttl");
        Duration ttl =
                text == null ? USUAL_TTL : text.matches("\\d{1,6}[smh]") ? Duration.parse("PT" + text) : Duration.ZERO;
        if (ttl.compareTo(Event.Reserve.SHORTEST) < 0 || ttl.compareTo(Event.Reserve.LONGEST) > 0) {
            throw Failure.badInput("ttl must be from 10s to 1h, such as 90s or 2m");
        }
        return ttl;
    }

    private static String reasonOf(@Nullable JsonNode answer) {
        return answer == null ? "the books are stale" : answer.path("reason").asText();
    }
}
