package io.podledger.cli.audit;

import io.podledger.audit.archive.KafkaLog;
import io.podledger.audit.replay.AuditWindow;
import io.podledger.audit.replay.Verification;
import io.podledger.cli.option.BrokerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.option.ProgressLine;
import io.podledger.cli.render.Format;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        description = "Compare the live books and topics with a replay of the log. Exits 1 if they differ.",
        footer = {"Example:", "  podledger verify --bootstrap-server kafka:9092"})
public final class VerifyCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private BrokerOptions brokers;

    @Mixin
    private WindowOptions time;

    @Mixin
    private OutputOptions output;

    public VerifyCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        AuditWindow window = time.window(console);
        Verification.Result result;
        try (var progress = new ProgressLine(console, "Verifying")) {
            Tail.Opener tails = brokers.existing();
            result = Verification.ofTopicsAndState(tails, new KafkaLog(tails, progress), window);
        }
        if (!result.differences().isEmpty()) {
            console.note("`podledger rebuild` sets the state, the tables and the spans to what the log gives");
        }
        return print(result, output.format, console);
    }

    static int print(Verification.Result result, Format format, Console console) {
        format.print(Json.tree(result), new ReplayView(new VerificationView()), console.out());
        return result.verified() ? Exit.OK : result.differences().isEmpty() ? Exit.CANNOT_TELL : Exit.NEGATIVE;
    }
}
