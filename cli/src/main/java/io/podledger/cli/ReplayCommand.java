package io.podledger.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.replay.Archive;
import io.podledger.aggregate.replay.EventLog;
import io.podledger.aggregate.replay.KafkaLog;
import io.podledger.aggregate.replay.LiveTopics;
import io.podledger.aggregate.replay.Replay;
import io.podledger.aggregate.replay.Verification;
import io.podledger.aggregate.streams.Tail;
import io.podledger.api.Question;
import io.podledger.api.ReplayQuestion;
import io.podledger.cli.render.Format;
import io.podledger.cli.render.PastPodsView;
import io.podledger.cli.render.ReplayView;
import io.podledger.cli.render.ReportView;
import io.podledger.cli.render.UsageView;
import io.podledger.model.Failure;
import io.podledger.model.internal.billing.Terms;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Answer from the log alone, with nothing running; or check the live topics against it.",
        footer = {
            "Examples:",
            "  podledger replay --bootstrap-server kafka:9092 --at '2026-03-03 03:12Z' -n etl --pods",
            "  podledger replay --archive events.jsonl.gz --since 2026-03 --until 2026-04 --group-by label:cost-center",
            "  podledger replay --bootstrap-server kafka:9092 --verify"
        })
final class ReplayCommand implements Callable<Integer> {
    private static final String LABEL = "label:";

    private final Console console;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Mixin
    private BrokerOptions brokers;

    @Option(names = "--archive", paramLabel = "FILE", description = "Read an export instead of Kafka.")
    private @Nullable Path archive;

    @Option(names = "--at", paramLabel = "TIME", description = "What was held at this instant.")
    private @Nullable String at;

    @Mixin
    private ReportOptions question;

    @Option(names = "--pods", description = "List the pods behind the figures; with --at, it needs -n.")
    private boolean pods;

    @Option(
            names = "--verify",
            description = "Recompute the live topics, and name each difference. Exits 1 if there is one.")
    private boolean verify;

    @Mixin
    private ReportOutput output;

    @Mixin
    private TermsOptions terms;

    ReplayCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (Stream.of(at != null, question.since != null, verify)
                        .filter(chosen -> chosen)
                        .count()
                != 1) {
            throw Failure.badInput("ask one thing: --at TIME, --since TIME, or --verify");
        } else if (pods && (at == null ? question.groupBy != null : question.namespace == null)) {
            throw Failure.badInput(
                    at == null
                            ? "--pods makes a row for each pod, so it takes no --group-by"
                            : "with --at, --pods needs -n");
        } else if (verify && archive != null) {
            throw Failure.badInput("--verify compares with the live topics, so it reads Kafka and not an archive");
        } else if (output.isFocus() && question.since == null) {
            throw Failure.badInput("-o focus is for a window: give --since");
        }
        refuseIdle();
        return verify ? verify() : answer();
    }

    /** An option that was passed over would give a confident answer to another question. */
    private void refuseIdle() {
        List<String> ofWindows =
                List.of("--until", "--step", "--basis", "--group-by", "--team", "--share-idle", "--teams", "--prices");
        Stream<String> idle = verify
                ? Stream.concat(ofWindows.stream(), Stream.of("--namespace", "--cluster", "--zone", "--pods"))
                : at == null ? Stream.empty() : ofWindows.stream();
        idle.filter(spec.commandLine().getParseResult()::hasMatchedOption)
                .findFirst()
                .ifPresent(option -> {
                    throw Failure.badInput(
                            (verify ? "--verify checks everything, so it" : "--at is about one instant, so it")
                                    + " takes no " + option);
                });
    }

    private int answer() {
        Terms given = terms.follow(null).get();
        Map<String, String> parameters = question.parameters();
        List<String> levels =
                List.of(requireNonNullElse(question.groupBy, "").strip().split("\\s*,\\s*", -1));
        List<String> labels =
                levels.stream().filter(level -> level.startsWith(LABEL)).toList();
        String label = labels.isEmpty() ? null : labels.get(0).substring(LABEL.length());
        if (label != null && (labels.size() > 1 || levels.contains("team"))) {
            throw Failure.badInput("a label takes the place of the team, so --group-by may have only one of them");
        }
        parameters.putAll(Question.parameters(
                "at",
                at,
                "groupBy",
                label == null ? null : String.join(",", levels).replace(LABEL + label, "team")));
        var asked = new ReplayQuestion(
                new Question(output.asking(parameters)),
                label,
                pods,
                console.clock().instant());
        Replay.Result replayed;
        try (var progress = new ProgressLine(console, "Replaying")) {
            replayed = Replay.run(log(progress), asked.keeping(), question.cluster, asked.until());
        }
        JsonNode answer = asked.answer(replayed, given);
        output.print(
                answer,
                new ReplayView(at == null ? new ReportView() : pods ? new PastPodsView() : new UsageView("cpu")),
                console.out());
        (at == null ? ReportView.caveats(answer) : UsageView.caveats(answer)).forEach(console::note);
        if (output.format() == Format.CSV) {
            ReplayView.describe(answer.path("input")).forEach(console::note);
        }
        return Exit.OK;
    }

    private int verify() {
        Verification.Result result;
        try (var progress = new ProgressLine(console, "Verifying")) {
            Tail.Opener tails = brokers.existing();
            result = Verification.of(LiveTopics.read(tails), new KafkaLog(tails, progress));
        }
        return VerifyCommand.print(result, output.format(), console);
    }

    private EventLog log(ProgressLine progress) {
        Path file = archive;
        if (file == null) {
            return new KafkaLog(brokers.existing(), progress);
        }
        return new Archive(
                file.toString(),
                file.toFile().length(),
                () -> {
                    try {
                        return new FileInputStream(file.toFile());
                    } catch (FileNotFoundException e) {
                        throw Failure.badInput(Failure.rootMessage(e));
                    }
                },
                progress);
    }
}
