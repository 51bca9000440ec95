package io.podledger.cli.service;

import io.podledger.aggregate.query.status.StatusQueries;
import io.podledger.api.access.Endpoint;
import io.podledger.api.route.Queries;
import io.podledger.audit.archive.EventLog;
import io.podledger.cli.audit.ImportCommand;
import io.podledger.cli.option.ArchiveOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.KafkaOptions;
import io.podledger.cli.option.KubernetesSignIn;
import io.podledger.cli.option.ProgressLine;
import io.podledger.cli.option.TermsOptions;
import io.podledger.cli.process.DataDir;
import io.podledger.cli.process.Lifetime;
import io.podledger.ingest.kafka.Ingester;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.broker.EmbeddedBroker;
import io.podledger.kafka.broker.HangingTransactions;
import io.podledger.model.amount.Units;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = "Run everything in one process, with its own Kafka broker unless one is named.",
        footer = {"Examples:", "  podledger up --demo", "  podledger up --context prod --namespaces etl,ml"})
public final class UpCommand extends ServiceCommand {
    @Mixin
    private KafkaOptions kafka;

    @Mixin
    private FeedOptions feed;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description =
                    "For the state and the broker's log. Default: ~/.local/state/podledger/CLUSTER; temporary for --demo and --from.")
    private @Nullable Path dataDir;

    @Option(
            names = "--import",
            paramLabel = "DIR",
            description = "First restore these archives, into an empty data directory.")
    private @Nullable Path archives;

    @Mixin
    private LedgerOptions ledger;

    public UpCommand(Console console) {
        super(console, API_PORT);
    }

    @Override
    KubernetesSignIn signIn() {
        return feed.signIn(console);
    }

    @Override
    void start(Service service, Lifetime lifetime, Endpoint endpoint) {
        kafka.validate();
        var progress = new ProgressLine(console, "Importing");
        EventLog backup = archives == null ? null : ArchiveOptions.open(archives, progress);
        Service.Instance instance =
                ledger.instance(endpoint, listen.address(endpoint), 1, feed.isDemo() ? TermsOptions.ofTheDemo() : null);
        FeedOptions.NamedFeed source = feed.open(console, service.meters());
        lifetime.own(source.feed());
        boolean real = source.feed().origin() == Source.Origin.KUBERNETES;
        DataDir data = lifetime.own(DataDir.open(
                dataDir == null && real ? DataDir.usual(console.environment(), source.cluster()) : dataDir));
        Map<String, Object> client = kafka.brokers.isGiven() ? kafka.brokers.client() : startBroker(data, lifetime);
        if (backup != null) {
            long records = ImportCommand.into(kafka, client, backup).records();
            progress.close();
            console.note("imported " + Units.counted(records, "record"));
        }
        Kafka topics = kafka.brokers.isGiven() ? kafka.prepare(client) : kafka.prepareEmbedded(client);
        Queries queries = service.aggregate(topics, instance, data);
        service.listen(endpoint);
        Ingester ingester = service.ingest(feed.settings(topics, source, ledger.history.change), source.feed());
        console.note("waiting for the first sync; data is in " + data.path() + ", and progress at " + url(endpoint)
                + "/v1/status");
        if (lifetime.await(() -> hasSynced(queries.status(), source.cluster(), ingester))) {
            announce("podledger is ready: " + describe(source), endpoint, Kafka.brokersOf(topics.client()));
        }
    }

    // After a restart the books are synced from the start, but by the ingester of last time. The demo's are synced days
    // ago.
    private static boolean hasSynced(StatusQueries.Status status, String cluster, Ingester ingester) {
        return status.clusters().stream()
                .anyMatch(line -> line.cluster().equals(cluster)
                        && line.synced()
                        && line.freshness().ageSeconds() <= Event.MAX_SILENCE.toSeconds()
                        && (line.source().ingester().equals(ingester.id())
                                || ingester.role() == Ingester.Role.STANDING_BY)
                        && line.kinds().stream()
                                .noneMatch(kind -> kind.status().reason() == KindStatus.Reason.SYNCING));
    }

    private static Map<String, Object> startBroker(DataDir data, Lifetime lifetime) {
        EmbeddedBroker broker = lifetime.own(data.startBroker(config -> {}));
        lifetime.own(new HangingTransactions(broker, lifetime::fail));
        return Kafka.at(broker.address());
    }
}
