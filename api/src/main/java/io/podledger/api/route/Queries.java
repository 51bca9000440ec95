package io.podledger.api.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Grant;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.admission.FitQueries;
import io.podledger.aggregate.query.admission.RefusalQueries;
import io.podledger.aggregate.query.admission.ReservationQueries;
import io.podledger.aggregate.query.advice.AdviceQueries;
import io.podledger.aggregate.query.advice.AutoscalerQueries;
import io.podledger.aggregate.query.advice.RecommendationQueries;
import io.podledger.aggregate.query.past.ChangeQueries;
import io.podledger.aggregate.query.past.HistoryQueries;
import io.podledger.aggregate.query.past.PastQueries;
import io.podledger.aggregate.query.report.ReportQueries;
import io.podledger.aggregate.query.runs.CompletionQueries;
import io.podledger.aggregate.query.status.StatusQueries;
import io.podledger.aggregate.query.usage.CapacityQueries;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.PodQueries;
import io.podledger.aggregate.query.usage.Selection;
import io.podledger.aggregate.query.usage.TeamQueries;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.output.Completion;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Answers each route from the books. Commands that read files call this too, so they print what the API would. */
public final class Queries {
    private final QueryRouter router;
    private final UsageQueries usage;
    private final PodQueries pods;
    public final Billing billing;

    public Queries(QueryRouter router) {
        this.router = router;
        this.usage = new UsageQueries(router);
        this.pods = new PodQueries(router);
        this.billing = new Billing(router);
    }

    public StatusQueries.Status status() {
        return new StatusQueries(router).status();
    }

    public Optional<String> whyNotReady() {
        return new StatusQueries(router).whyNotReady();
    }

    /** The one namespace that a question is about. A report may be about that name in every cluster. */
    public Optional<NamespaceKey> home(Route route, Question question) {
        return Optional.ofNullable(question.optionalName("ns"))
                .or(() -> Optional.ofNullable(question.optionalName("namespace")))
                .filter(namespace -> route != Route.REPORT)
                .map(namespace -> grant().require(new NamespaceKey(cluster(question), namespace)));
    }

    public Grant grant() {
        return router.grant();
    }

    public Object answer(Route route, Question question) {
        Instant now = router.now();
        Instant at = question.time("at", now);
        if (at != null) {
            return answerAt(route, question, new PastQueries(router, at));
        }
        return switch (route) {
            case HISTORY -> history(question, now);
            case REPORT -> ReportQueries.report(router, question.report(now, false));
            case STATUS -> status();
            case NAMESPACES -> namespaces(question);
            case CHANGES ->
                ChangeQueries.changes(
                        router,
                        namespace(question),
                        question.since(now),
                        question.time("until", now),
                        requireNonNullElse(
                                question.choice("sortBy", ChangeQueries.Order.class), ChangeQueries.Order.TIME),
                        question.paging());
            case COMPLETION ->
                billing.completion(new CompletionQueries(router)
                        .completion(cluster(question), requireNonNullElse(question.optional("id"), "")));
            case ADVICE ->
                billing.advice(AdviceQueries.advice(
                        router,
                        cluster(question),
                        new AdviceQueries.Wanted(
                                question.optionalName("namespace"),
                                question.optional("kind"),
                                question.optional("name"),
                                question.isTrue("all"),
                                requireNonNullElse(question.choice("sortBy", ScaledResource.class), ScaledResource.CPU),
                                question.paging())));
            case TEAMS ->
                TeamQueries.teams(router, cluster(question), question.optionalName("namespace"), question.paging());
            case CAPACITY -> CapacityQueries.capacity(router, cluster(question));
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
                billing.advice(new RecommendationQueries(router)
                        .ranked(
                                cluster(question),
                                question.optionalName("ns"),
                                requireNonNullElse(question.choice("sortBy", ScaledResource.class), ScaledResource.CPU),
                                question.paging()));
            case COMPLETIONS ->
                billing.completions(new CompletionQueries(router)
                        .completions(cluster(question), completionFilter(question), question.paging()));
            case FIT, RESERVE, RELEASE, ADMISSION, COMPLETION_STREAM, NAMESPACE_STREAM ->
                throw new IllegalArgumentException(route + " is not a plain GET");
        };
    }

    private Object answerAt(Route route, Question question, PastQueries past) {
        Listing listing = question.listing();
        String only = question.optionalName("namespace");
        return switch (route) {
            case NAMESPACES ->
                only == null
                        ? past.namespaces(cluster(question), listing)
                        : past.breakdown(new NamespaceKey(cluster(question), only));
            case NAMESPACE -> past.namespace(namespace(question));
            case APPLICATIONS -> past.applications(namespace(question), question.paging());
            case APPLICATION -> past.application(namespace(question), question.name("kind"), question.name("name"));
            default -> throw new IllegalArgumentException(route + " takes no time");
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

    private Object history(Question question, Instant now) {
        Instant since = question.time("since", now);
        Instant until = question.time("until", now);
        TimeRange.requireInOrder(since, until);
        return new HistoryQueries(router).history(namespace(question), since, until, question.points());
    }

    public Found<FitQueries.FitView> fit(Question question, byte[] manifest) {
        return new FitQueries(router)
                .fit(
                        namespace(question),
                        manifests(question, manifest).stream()
                                .map(Manifests.Entry::object)
                                .toList());
    }

    public List<Manifests.Entry> manifests(Question question, byte[] body) {
        String namespace = question.name("ns");
        var submitted = new SubmittedManifests();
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
        Listing listing = question.listing();
        String only = question.optionalName("namespace");
        return only == null
                ? usage.namespaces(cluster(question), listing)
                : billing.applications(usage.breakdown(new NamespaceKey(cluster(question), only)));
    }

    public CompletionQueries.Filter completionFilter(Question question) {
        Selection selection = question.selection().under(router.terms().teams());
        if (!selection.equals(Selection.ALL)) {
            selection.requireKept(router.source(cluster(question)).keepLabels());
        }
        return new CompletionQueries.Filter(
                question.optionalName("namespace"),
                question.optional("kind"),
                question.optional("name"),
                question.choice("outcome", Completion.Outcome.class),
                question.time("since", router.now()),
                selection,
                question.time("until", router.now()));
    }

    public NamespaceKey namespace(Question question) {
        return new NamespaceKey(cluster(question), question.name("ns"));
    }

    public String cluster(Question question) {
        return router.cluster(question.optionalName("cluster"));
    }
}
