package io.podledger.cli.service;

import io.podledger.api.access.Endpoint;
import io.podledger.api.table.Text;
import io.podledger.cli.option.BrokerOptions;
import io.podledger.cli.option.ClusterOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.KubernetesSignIn;
import io.podledger.cli.process.Lifetime;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.writeback.Write;
import io.podledger.writeback.Writeback;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "writeback",
        description = "Write recommendations to the VPAs that name podledger as their recommender.",
        footer = {"Example:", "  podledger writeback --bootstrap-server kafka:9092 --context prod --dry-run"})
public final class WritebackCommand extends ServiceCommand {
    @Mixin
    private BrokerOptions brokers;

    @Mixin
    private ClusterOptions cluster;

    @Option(names = "--dry-run", description = "Print what would be written, and write nothing.")
    private boolean dryRun;

    @Option(
            names = "--write-interval",
            paramLabel = "TIME",
            description = "The time between two rounds of writes. Default: 1m")
    private Duration interval = Duration.ofMinutes(1);

    @Option(names = "--write-rate", paramLabel = "N", description = "At most so many writes a second. Default: 10")
    private int rate = 10;

    public WritebackCommand(Console console) {
        super(console, API_PORT + 2);
    }

    @Override
    KubernetesSignIn signIn() {
        return cluster.signIn(console);
    }

    @Override
    void start(Service service, Lifetime lifetime, Endpoint endpoint) {
        if (rate < 1) {
            throw Failure.badInput("--write-rate must be at least 1");
        }
        List<String> namespaces = cluster.namespaces();
        Kubeconfig found = cluster.find(console);
        String name = cluster.nameOr(found.name());
        Tail.Opener topics = brokers.existing();
        service.writeBack(
                new Writeback.Settings(
                        topics.client(),
                        topics.prefix(),
                        topics.partitions(),
                        name,
                        namespaces,
                        interval,
                        rate,
                        dryRun),
                found,
                this::show);
        service.listen(endpoint);
        announce(
                "podledger writeback is ready: cluster " + name + (dryRun ? " (dry run)" : ""),
                endpoint,
                Kafka.brokersOf(topics.client()));
    }

    private void show(Write write) {
        if (dryRun) {
            console.out().println(Text.printable("would " + write + (write.body() == null ? "" : " " + write.body())));
            console.out().flush();
        }
    }
}
