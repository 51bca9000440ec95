package io.podledger.cli.service;

import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.cli.client.FileBackend;
import io.podledger.cli.option.ChangeSettingsOption;
import io.podledger.cli.option.ClusterOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.KubernetesSignIn;
import io.podledger.cli.option.ReadOptions;
import io.podledger.ingest.Feed;
import io.podledger.ingest.demo.DemoFeed;
import io.podledger.ingest.file.FileFeed;
import io.podledger.ingest.kafka.Ingester;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.ingest.kube.KubernetesFeed;
import io.podledger.kafka.Kafka;
import io.podledger.model.Failure;
import io.podledger.model.event.KindDeclaration;
import io.podledger.model.event.LabelKeys;
import io.podledger.model.event.Sampling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What to ingest. */
final class FeedOptions {
    /** A sample must be renewed before it expires, also after a poll that failed. */
    private static final Duration MAX_INTERVAL = Duration.ofMinutes(2);

    record NamedFeed(String cluster, Feed feed) {}

    @Mixin
    private ClusterOptions cluster;

    @Mixin
    private ReadOptions reading;

    @Option(
            names = "--from",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Read manifests instead of a cluster; - is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--demo", description = "Run a simulated cluster instead of a real one.")
    private boolean demo;

    @Option(names = "--seed", paramLabel = "N", description = "Decides what happens in the demo. Default: 1")
    private long seed = 1;

    @Option(
            names = "--metrics",
            paramLabel = "WHICH",
            description = "Which pods' use to sample: ${COMPLETION-CANDIDATES}. Default: all")
    private Sampling.Mode metrics = Sampling.Mode.ALL;

    @Option(
            names = "--metrics-interval",
            paramLabel = "TIME",
            description = "How often to sample use, up to 2m. Default: 30s")
    private Duration metricsInterval = Duration.ofSeconds(30);

    /** Throws a Failure before anything has been started or stored. */
    NamedFeed open(Console console, MeterRegistry meters) {
        if (metricsInterval.compareTo(MAX_INTERVAL) > 0) {
            throw Failure.badInput("--metrics-interval may be at most 2m: samples expire after 5m");
        } else if (Stream.of(cluster.isGiven(), demo, !files.isEmpty())
                        .filter(chosen -> chosen)
                        .count()
                > 1) {
            throw Failure.badInput(
                    "choose one source: --demo, --from, or a cluster (--kubeconfig, --context, --namespaces)");
        }
        var unused = reading.labels(List.of());
        List<KindDeclaration> declared = reading.kinds.declared(console);
        if (demo) {
            return new NamedFeed(cluster.nameOr("demo"), new DemoFeed(seed));
        }
        String name = cluster.nameOr(FileBackend.CLUSTER);
        if (!files.isEmpty()) {
            var feed = new FileFeed(reading.kinds.inputs(console, files), reading.messages());
            feed.check();
            return new NamedFeed(name, feed);
        }
        List<String> watched = cluster.namespaces();
        Kubeconfig found = cluster.find(console);
        name = cluster.nameOr(found.name());
        return new NamedFeed(
                name, new KubernetesFeed(found, name, watched, console.clock(), meters, declared, reading.messages()));
    }

    KubernetesSignIn signIn(Console console) {
        if (demo || !files.isEmpty()) {
            throw Failure.badInput("--auth kubernetes needs a cluster, and not --demo or --from");
        }
        return cluster.signIn(console);
    }

    boolean isDemo() {
        return demo;
    }

    Ingester.Settings settings(Kafka kafka, NamedFeed source, ChangeSettingsOption change) {
        LabelKeys labels = reading.labels(List.of());
        return new Ingester.Settings(
                kafka.client(),
                kafka.prefix(),
                kafka.partitions(),
                source.cluster,
                labels.team(),
                metrics,
                metricsInterval,
                labels.kept(),
                labels.node(),
                change.given);
    }
}
