package io.podledger.cli.service;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.query.Caveat;
import io.podledger.aggregate.query.Clusters;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.status.StatusQueries;
import io.podledger.aggregate.streams.LedgerStreams;
import io.podledger.aggregate.streams.RequestLog;
import io.podledger.aggregate.streams.RunMeters;
import io.podledger.aggregate.streams.StreamsSettings;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.HttpServer;
import io.podledger.api.LedgerRoutes;
import io.podledger.api.Probes;
import io.podledger.api.QueryLimiter;
import io.podledger.api.access.Endpoint;
import io.podledger.api.admission.RecentAdmissions;
import io.podledger.api.admission.ReservationRoutes;
import io.podledger.api.admission.Webhook;
import io.podledger.api.budget.BudgetWatch;
import io.podledger.api.metrics.CostGauges;
import io.podledger.api.metrics.MetricHelp;
import io.podledger.api.peer.PeerSettings;
import io.podledger.api.peer.Peers;
import io.podledger.api.peer.RoutedPartitions;
import io.podledger.api.route.Queries;
import io.podledger.api.stream.EventStreams;
import io.podledger.cli.option.Address;
import io.podledger.cli.option.HistoryOptions;
import io.podledger.cli.process.DataDir;
import io.podledger.cli.process.Health;
import io.podledger.cli.process.Lifetime;
import io.podledger.cli.process.StateDirectory;
import io.podledger.history.HistoryFollower;
import io.podledger.ingest.Feed;
import io.podledger.ingest.kafka.Ingester;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.StreamsNames;
import io.podledger.kafka.Tail;
import io.podledger.kafka.topics.Changelogs;
import io.podledger.kafka.topics.HistoryTopics;
import io.podledger.migration.schema1.Schema1Upgrade;
import io.podledger.writeback.Write;
import io.podledger.writeback.Writeback;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of one process. Each is started by a call, and all stop with the lifetime. */
public final class Service {
    /** How this process takes part in keeping the books. */
    public record Instance(
            HistoryOptions history,
            Address address,
            int standbys,
            int threads,
            long storeMemoryBytes,
            long historyMemoryBytes,
            Peers peers,
            Webhook webhook,
            Supplier<BillingTerms> terms,
            Supplier<List<String>> brokenTerms) {}

    private final Lifetime lifetime;
    private final InstantSource clock;
    private final Supplier<Optional<String>> brokenTokens;
    private final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private volatile @Nullable Ingester ingester;
    private @Nullable Writeback writeback;
    private @Nullable LedgerStreams streams;
    private @Nullable LedgerRoutes routes;
    private @Nullable Health health;

    public Service(Lifetime lifetime, InstantSource clock, Supplier<Optional<String>> brokenTokens) {
        this.brokenTokens = brokenTokens;
        this.lifetime = lifetime;
        this.clock = clock;
        meters.config().meterFilter(new MetricHelp());
        new JvmMemoryMetrics().bindTo(meters);
    }

    public MeterRegistry meters() {
        return meters;
    }

    public void writeBack(Writeback.Settings settings, Kubeconfig cluster, Consumer<Write> onWrite) {
        var started = lifetime.own(new Writeback(
                settings,
                cluster.client("podledger-writeback"),
                cluster.config().getMasterUrl(),
                clock,
                (write, result) -> {
                    meters.counter(
                                    "podledger.writeback.writes",
                                    "action",
                                    write.action().name().toLowerCase(Locale.ROOT),
                                    "result",
                                    result)
                            .increment();
                    onWrite.accept(write);
                }));
        FunctionCounter.builder("podledger.writeback.rounds", started, Writeback::rounds)
                .register(meters);
        started.start(lifetime::fail);
        writeback = started;
    }

    public Ingester ingest(Ingester.Settings settings, Feed feed) {
        var started = lifetime.own(new Ingester(settings, feed, clock, meters, lifetime::fail));
        started.start();
        ingester = started;
        return started;
    }

    public Queries aggregate(Kafka kafka, Instance options, DataDir data) {
        var topics = new Tail.Opener(kafka.client(), kafka.prefix(), kafka.partitions());
        LedgerConfig config = options.history.wanted(topics);
        options.history.record(topics, config);
        // State from another log, left in the same directory, must not be taken for this one's.
        Path state = data.path().resolve("state").resolve(kafka.eventsId());
        String instance = data.remember(
                "instance", last -> last.isEmpty() ? UUID.randomUUID().toString() : last);
        StateDirectory.discardOutdated(
                state.resolve(StreamsNames.group(kafka.prefix())), Changelogs.prepare(kafka), clock.instant());
        var settings = new StreamsSettings(
                kafka.client(),
                kafka.prefix(),
                kafka.partitions(),
                kafka.replicas(),
                config,
                state,
                instance,
                options.address.toString(),
                options.standbys,
                Math.min(options.threads, kafka.partitions()),
                options.storeMemoryBytes);
        streams = lifetime.own(new LedgerStreams(
                settings,
                Schema1Upgrade::find,
                meters,
                new RunMeters(meters, () -> options.terms.get().teams()),
                lifetime::fail));
        streams.start();
        var history = lifetime.own(new HistoryFollower(
                new HistoryFollower.Settings(
                        topics,
                        HistoryTopics.prepare(kafka, config.retention()),
                        state.resolve("history").resolve("history.duckdb"),
                        options.historyMemoryBytes),
                lifetime::fail));
        history.start();
        health().watch(data);
        var agreed = new PeerSettings(
                streams,
                options.peers,
                options.terms,
                Map.of(
                        "--history-days", String.valueOf(config.retention().toDays()),
                        "--admission", options.webhook.denies() ? "deny" : "warn",
                        "--admission-in-doubt", options.webhook.deniesInDoubt() ? "deny" : "warn"));
        var partitions = RoutedPartitions.of(streams, options.peers, () -> caveats(agreed, options, history));
        var budgets = lifetime.own(new BudgetWatch(options.terms, new QueryRouter(partitions, clock), history));
        budgets.start(lifetime::fail);
        routes = new LedgerRoutes(
                partitions,
                agreed,
                new EventStreams(topics),
                clock,
                new QueryLimiter(Duration.ofSeconds(3)),
                new Clusters(),
                new ReservationRoutes(
                        lifetime.own(new RequestLog(kafka.client(), kafka.prefix(), kafka.partitions())),
                        options.webhook,
                        new RecentAdmissions()),
                budgets,
                history,
                new CostGauges());
        return routes.queries();
    }

    private List<Caveat> caveats(PeerSettings agreed, Instance options, HistoryFollower history) {
        return Stream.of(
                        agreed.differences().stream(),
                        history.trouble().stream().map(why -> new Caveat(false, why, "")),
                        options.brokenTerms.get().stream()
                                .map(why -> new Caveat(
                                        true,
                                        "a file of prices or teams is broken, and the last good one still applies",
                                        why)),
                        brokenTokens.get().stream()
                                .map(why -> new Caveat(
                                        false, "the token file is broken, and the last good one still applies", why)),
                        Stream.ofNullable(ingester)
                                .flatMap(own -> own.skipped().stream())
                                .map(why -> new Caveat(true, "the figures lack what ingest could not read", why)))
                .flatMap(some -> some)
                .toList();
    }

    public void listen(Endpoint endpoint) {
        lifetime.own(
                new HttpServer(endpoint, new Probes(this::whyDead, this::whyNotReady, this::problems), meters, routes));

        if (routes != null) {
            // Closed before the server, which would otherwise wait for its streams.
            lifetime.own(routes.streams());
        }
    }

    /** Once it is ready: until then, what is amiss is what it is waiting for. Ingest and writeback log their own. */
    public void logProblems() {
        health().report(() -> ofTheBooks(false));
    }

    private Health health() {
        if (health == null) {
            health = lifetime.own(new Health(lifetime::fail));
        }
        return health;
    }

    private List<String> problems() {
        Ingester publisher = ingester;
        return Stream.concat(
                        publisher == null ? Stream.empty() : publisher.problems().stream(), ofTheBooks(true).stream())
                .toList();
    }

    private List<String> ofTheBooks(boolean routine) {
        return routes == null
                ? List.of()
                : new StatusQueries(new QueryRouter(routes.partitions(), clock)).ownProblems(routine);
    }

    private Optional<String> whyDead() {
        Ingester publisher = ingester;
        if (publisher != null && !publisher.isAlive()) {
            return Optional.of("the publisher has stopped turning");
        } else if (writeback != null && !writeback.isAlive()) {
            return Optional.of("writeback has stopped turning");
        }
        return streams != null && !streams.isAlive() ? Optional.of("the topology has stopped") : Optional.empty();
    }

    private Optional<String> whyNotReady() {
        Ingester publisher = ingester;
        if (routes != null) {
            return routes.queries().whyNotReady();
        } else if (writeback != null) {
            return writeback.trouble();
        }
        return publisher == null || publisher.role() == Ingester.Role.CLAIMING
                ? Optional.of("ingest is not publishing")
                : publisher.whyUseless();
    }
}
