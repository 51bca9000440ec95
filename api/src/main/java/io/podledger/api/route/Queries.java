package io.podledger.api.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.FitQueries;
import io.podledger.aggregate.query.admission.QueueQueries;
import io.podledger.aggregate.query.admission.RefusalQueries;
import io.podledger.aggregate.query.admission.ReservationQueries;
import io.podledger.aggregate.query.advice.AdviceQueries;
import io.podledger.aggregate.query.advice.AutoscalerQueries;
import io.podledger.aggregate.query.advice.RecommendationQueries;
import io.podledger.aggregate.query.status.StatusQueries;
import io.podledger.aggregate.query.usage.CapacityQueries;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.PodQueries;
import io.podledger.aggregate.query.usage.Selection;
import io.podledger.aggregate.query.usage.TeamQueries;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.history.History;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers each route from the books. Commands that read files call this too, so they print what the API would. */
public final class Queries {
    /** No namespace can have this name. */
    private static final String UNNAMED = "_unnamed";

    private final QueryRouter router;
    private final UsageQueries usage;
    private final PodQueries pods;
    public final Billing billing;

    public final PastAnswers past;

    public Queries(QueryRouter router, History history) {
        this.past = new PastAnswers(router, history);
        this.router = router;
        this.usage = new UsageQueries(router);
        this.pods = new PodQueries(router);
        this.billing = new Billing(router);
    }

    public StatusQueries.Status status() {
        return new StatusQueries(router).status().with(past.history().status());
    }

    public Optional<String> whyNotReady() {
        return new StatusQueries(router).whyNotReady();
    }

    /** The one namespace whose partition has the answer to a question. */
    public Optional<NamespaceKey> home(Route route, Question question) {
        return Optional.ofNullable(question.optionalName("ns"))
                .or(() -> Optional.ofNullable(question.optionalName("namespace")))
                .filter(namespace -> route != Route.QUEUES && !PastAnswers.answers(route, question))
                .map(namespace -> grant().require(new NamespaceKey(cluster(question), namespace)));
    }

    public Grant grant() {
        return router.grant();
    }

    public Object answer(Route route, Question question) {
        if (PastAnswers.answers(route, question)) {
            return past.answer(route, question);
        }
        return switch (route) {
            case STATUS -> status();
            case NAMESPACES -> namespaces(question);

            case ADVICE ->
                billing.advice(
                        AdviceQueries.advice(
                                router,
                                cluster(question),
                                new AdviceQueries.Wanted(
                                        question.optionalName("namespace"),
                                        question.optional("kind"),
                                        question.optional("name"),
                                        question.isTrue("all"),
                                        requireNonNullElse(
                                                question.choice("sortBy", ScaledResource.class), ScaledResource.CPU),
                                        question.paging())),
                        cluster(question),
                        past.history());
            case TEAMS ->
                TeamQueries.teams(router, cluster(question), question.optionalName("namespace"), question.paging());
            case CAPACITY -> CapacityQueries.capacity(router, cluster(question));
            case QUEUES -> QueueQueries.queues(router, cluster(question), question.optionalName("namespace"));
            case NAMESPACE -> usage.namespace(namespace(question));
            case APPLICATIONS -> billing.applications(usage.applications(namespace(question), question.paging()));
            case APPLICATION ->
                billing.applications(
                        usage.application(namespace(question), question.name("kind"), question.name("name")));
            case SELECTED_APPLICATIONS ->
                billing.applications(usage.selected(
                        cluster(question),
                        question.optionalName("namespace"),
                        question.selection().under(router.terms().teams()),
                        question.paging()));
            case PODS -> pods(question);
            case REFUSED -> RefusalQueries.explain(router, namespace(question));
            case RESERVATIONS -> new ReservationQueries(router).reservations(namespace(question), question.paging());
            case APPLICATION_PODS ->
                pods.podsOf(namespace(question), question.name("kind"), question.name("name"), question.paging());
            case POD -> pods.pod(namespace(question), question.name("name"));
            case AUTOSCALERS -> new AutoscalerQueries(router).autoscalers(namespace(question), question.paging());
            case AUTOSCALER, AUTOSCALER_METRICS -> autoscaler(question);
            case RECOMMENDATIONS, NAMESPACE_RECOMMENDATIONS ->
                billing.advice(
                        new RecommendationQueries(router)
                                .ranked(
                                        cluster(question),
                                        question.optionalName("ns"),
                                        requireNonNullElse(
                                                question.choice("sortBy", ScaledResource.class), ScaledResource.CPU),
                                        question.paging()),
                        cluster(question),
                        past.history());
            default -> throw new IllegalArgumentException(route + " is not a plain GET");
        };
    }

    private Object pods(Question question) {
        if (Stream.of("holding", "quota", "team", "kind", "name")
                .allMatch(filter -> question.optional(filter) == null)) {
            return pods.pods(namespace(question), question.paging());
        }
        if ((question.optional("kind") == null) != (question.optional("name") == null)) {
            throw Failure.badInput("kind and name go together");
        }
        var wanted = new PodQueries.Behind(
                requireNonNullElse(question.optional("holding"), Amount.PODS),
                question.optionalName("quota"),
                question.optionalName("team"),
                question.optionalName("kind"),
                question.optionalName("name"));
        return pods.behind(namespace(question), wanted, question.paging());
    }

    private Object autoscaler(Question question) {
        AutoscalerQueries.Type type = requireNonNull(question.choice("type", AutoscalerQueries.Type.class));
        ScaledResource resource = question.choice("resource", ScaledResource.class);
        var queries = new AutoscalerQueries(router);
        return resource == null
                ? queries.autoscaler(namespace(question), type, question.name("name"))
                : queries.metrics(namespace(question), type, question.name("name"), resource);
    }

    public Found<FitQueries.FitView> fit(Question question, byte[] manifest) {
        return new FitQueries(router)
                .fit(
                        namespace(question),
                        manifests(question, manifest).stream()
                                .map(Manifests.Entry::submitted)
                                .toList());
    }

    /** Those that the jobs, workloads and claims of a body name themselves. */
    public Map<String, List<String>> namespacesIn(Question question, byte[] body) {
        var submitted = new SubmittedManifests(UNNAMED);
        var reader = new Manifests(
                "the body", UNNAMED, router.source(cluster(question)).kinds(), submitted::add);
        return HttpRequests.parse(body, () -> {
            reader.read(new ByteArrayInputStream(body));
            return Map.of(
                    "items",
                    Stream.concat(submitted.entries().stream(), submitted.claims().stream())
                            .map(entry -> entry.object().meta().namespace())
                            .filter(namespace -> !namespace.equals(UNNAMED))
                            .distinct()
                            .toList());
        });
    }

    public List<Manifests.Entry> manifests(Question question, byte[] body) {
        String namespace = question.name("ns");
        var submitted = new SubmittedManifests(namespace);
        var reader = new Manifests(
                        "the body", namespace, router.source(cluster(question)).kinds(), submitted::add)
                .givingOtherKindsTo(submitted::addOther);
        boolean strict = question.optional("validate") == null || question.isTrue("validate");
        return HttpRequests.parse(body, () -> {
            reader.read(new ByteArrayInputStream(body));
            return FitRequest.all(submitted, "the body", namespace, strict);
        });
    }

    public Freshness freshness(Question question) {
        return router.freshness(cluster(question), question.optionalName("namespace"));
    }

    private Object namespaces(Question question) {
        if (question.isTrue("pods")) {
            throw Failure.badInput("pods is for a past instant: a namespace's present pods have a route of their own");
        }
        Listing listing = question.listing();
        String only = question.optionalName("namespace");
        return only == null
                ? usage.namespaces(cluster(question), listing)
                : billing.applications(usage.breakdown(new NamespaceKey(cluster(question), only)));
    }

    /** For a stream, which does not ask the past. */
    public CompletionQueries.Filter completionFilter(Question question) {
        Selection selection = question.selection();
        if (!selection.labels().isEmpty()) {
            clusters(question)
                    .forEach(cluster ->
                            selection.requireKept(router.source(cluster).keptLabels()));
        }
        return question.completionFilter(router.terms().teams(), router.now());
    }

    public NamespaceKey namespace(Question question) {
        return new NamespaceKey(cluster(question), question.name("ns"));
    }

    /** The one that was asked for, or all in which the question's namespace may be seen. */
    public List<String> clusters(Question question) {
        String namespace = question.optionalName("namespace");
        List<String> seen = router.clusters(question.optionalName("cluster")).stream()
                .filter(cluster -> namespace == null || grant().sees(cluster, namespace))
                .toList();
        if (seen.isEmpty()) {
            throw Grant.refusal("namespace " + namespace);
        }
        return seen;
    }

    public String cluster(Question question) {
        return router.cluster(question.optionalName("cluster"));
    }
}
