package io.podledger.cli;

import io.podledger.aggregate.ledger.Keeping;
import io.podledger.aggregate.replay.KafkaLog;
import io.podledger.aggregate.replay.Rebuild;
import io.podledger.aggregate.streams.Tail;
import io.podledger.cli.render.FieldsView;
import io.podledger.cli.render.ReplayView;
import io.podledger.cli.service.DataDir;
import io.podledger.cli.service.EmbeddedBroker;
import io.podledger.cli.service.Kafka;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rebuild",
        description = "Recompute all state from the log, after a rule has been corrected. Stop every serve first.",
        footer = {
            "Examples:",
            "  podledger rebuild --bootstrap-server kafka:9092",
            "  podledger rebuild --data-dir ~/.local/state/podledger/prod"
        })
final class RebuildCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private BrokerOptions brokers;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "That of an `up` with its own broker, which must be stopped.")
    private @Nullable Path dataDir;

    @Mixin
    private HistoryOptions history;

    @Mixin
    private OutputOptions output;

    RebuildCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        Keeping keeping = history.keeping();
        if (dataDir == null || brokers.isGiven()) {
            return rebuild(brokers.existing(), keeping);
        } else if (!Files.isDirectory(dataDir.resolve("kafka"))) {
            throw Failure.badInput(
                    dataDir
                            + " holds no broker's data: name the directory that `up` printed, or the brokers with --bootstrap-server");
        }
        try (DataDir data = DataDir.open(dataDir);
                var broker = data.startBroker(config -> {})) {
            return rebuild(Tail.Opener.find(Kafka.at(broker.address()), brokers.prefix()), keeping);
        }
    }

    private int rebuild(Tail.Opener tails, Keeping keeping) {
        Rebuild.Result result;
        try (var progress = new ProgressLine(console, "Rebuilding")) {
            result = Rebuild.run(tails, new KafkaLog(tails, progress), keeping);
        }
        output.format.print(Json.tree(result), new ReplayView(new FieldsView()), console.out());
        return Exit.OK;
    }
}
