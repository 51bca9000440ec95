package io.podledger.cli.service;

import io.podledger.api.access.Endpoint;
import io.podledger.cli.option.ChangeSettingsOption;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.KafkaOptions;
import io.podledger.cli.option.KubernetesSignIn;
import io.podledger.cli.process.Lifetime;
import io.podledger.ingest.kafka.Ingester;
import io.podledger.kafka.Kafka;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "ingest",
        description = "Publish one cluster's changes to Kafka.",
        footer = {"Example:", "  podledger ingest --bootstrap-server kafka:9092 --context prod"})
public final class IngestCommand extends ServiceCommand {
    @Mixin
    private KafkaOptions kafka;

    @Mixin
    private FeedOptions feed;

    @Mixin
    private ChangeSettingsOption change;

    public IngestCommand(Console console) {
        super(console, API_PORT + 1);
    }

    @Override
    KubernetesSignIn signIn() {
        return feed.signIn(console);
    }

    @Override
    void start(Service service, Lifetime lifetime, Endpoint endpoint) {
        kafka.validate();
        Map<String, Object> client = kafka.brokers.client();
        FeedOptions.NamedFeed source = feed.open(console, service.meters());
        lifetime.own(source.feed());
        Kafka topics = kafka.prepare(client);
        service.listen(endpoint);
        Ingester ingester = service.ingest(feed.settings(topics, source, change), source.feed());
        if (lifetime.await(() -> ingester.role() != Ingester.Role.CLAIMING)) {
            announce("podledger ingest is ready: " + describe(source), endpoint, Kafka.brokersOf(client));
        }
    }
}
