package io.podledger.cli;

import io.podledger.aggregate.ledger.Keeping;
import io.podledger.cli.service.DataDir;
import io.podledger.cli.service.Lifetime;
import io.podledger.cli.service.Service;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Keep the books from the events on Kafka, and answer over HTTP.",
        footer = {"Example:", "  podledger serve --bootstrap-server kafka:9092 --data-dir /var/lib/podledger"})
final class ServeCommand extends ServiceCommand {
    @Mixin
    private KafkaOptions kafka;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "For the state stores. Default: ~/.local/state/podledger/serve")
    private @Nullable Path dataDir;

    @Mixin
    private HistoryOptions history;

    ServeCommand(Console console) {
        super(console);
    }

    @Override
    void start(Service service, Lifetime lifetime) {
        kafka.validate();
        String brokers = kafka.brokers.addresses();
        Keeping keeping = history.keeping();
        DataDir data =
                lifetime.own(DataDir.open(dataDir == null ? DataDir.usual(console.environment(), "serve") : dataDir));
        service.aggregate(kafka.prepare(brokers), keeping, data);
        announce("podledger serve is listening", service.listen(listen, API_PORT), brokers);
    }
}
