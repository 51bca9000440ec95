package io.podledger.cli.audit;

import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.archive.KafkaLog;
import io.podledger.audit.replay.AuditWindow;
import io.podledger.audit.replay.Rebuild;
import io.podledger.cli.option.BrokerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.HistoryOptions;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.option.ProgressLine;
import io.podledger.cli.process.DataDir;
import io.podledger.cli.render.FieldsView;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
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
public final class RebuildCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private BrokerOptions brokers;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "The data directory of an `up` with its own broker, which must be stopped.")
    private @Nullable Path dataDir;

    @Mixin
    private HistoryOptions history;

    @Mixin
    private WindowOptions time;

    @Mixin
    private OutputOptions output;

    public RebuildCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        history.validate();
        if (dataDir == null || brokers.isGiven()) {
            return rebuild(brokers.existing());
        } else if (!Files.isDirectory(dataDir.resolve("kafka"))) {
            throw Failure.badInput(
                    dataDir
                            + " holds no broker's data: name the directory that `up` printed, or the brokers with --bootstrap-server");
        }
        try (DataDir data = DataDir.open(dataDir);
                var broker = data.startBroker(config -> {})) {
            return rebuild(Tail.Opener.find(Kafka.at(broker.address()), brokers.prefix()));
        }
    }

    private int rebuild(Tail.Opener tails) {
        AuditWindow window = time.window(console);
        LedgerConfig ledgerConfig = history.wanted(tails);
        Rebuild.Result result;
        try (var progress = new ProgressLine(console, "Rebuilding")) {
            result = Rebuild.run(tails, new KafkaLog(tails, progress), ledgerConfig, window, history.change.given);
        }
        if (result.recomputedSince() != null
                && result.recomputedSince().isAfter(window.since() == null ? Instant.EPOCH : window.since())) {
            console.note("the log has no snapshot before " + result.recomputedSince()
                    + ", so the past before then stays as it was");
        }
        history.record(tails, ledgerConfig);
        output.format.print(Json.tree(result), new ReplayView(new FieldsView()), console.out());
        return Exit.OK;
    }
}
