package io.podledger.cli;

import io.podledger.aggregate.ledger.Keeping;
import io.podledger.aggregate.replay.KafkaLog;
import io.podledger.aggregate.replay.Rebuild;
import io.podledger.aggregate.streams.Tail;
import io.podledger.cli.render.FieldsView;
import io.podledger.cli.render.ReplayView;
import io.podledger.model.Json;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "rebuild",
        description = "Recompute all state from the log, after a rule has been corrected. Stop every serve first.",
        footer = {"Example:", "  podledger rebuild --bootstrap-server kafka:9092"})
final class RebuildCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private BrokerOptions brokers;

    @Mixin
    private HistoryOptions history;

    @Mixin
    private OutputOptions output;

    RebuildCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Keeping keeping = history.keeping();
        Tail.Opener tails = brokers.existing();
        Rebuild.Result result;
        try (var progress = new ProgressLine(console, "Rebuilding")) {
            result = Rebuild.run(tails, new KafkaLog(tails, progress), keeping);
        }
        output.format.print(Json.tree(result), new ReplayView(new FieldsView()), console.out());
        return Exit.OK;
    }
}
