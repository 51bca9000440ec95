package io.podledger.cli.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.api.route.Question;
import io.podledger.audit.archive.Archive;
import io.podledger.audit.archive.ArchiveChain;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.ExtractScope;
import io.podledger.audit.archive.KafkaLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.AuditWindow;
import io.podledger.audit.replay.LiveTopics;
import io.podledger.audit.replay.Replay;
import io.podledger.audit.replay.Verification;
import io.podledger.audit.replay.WindowedReplay;
import io.podledger.cli.option.ArchiveOptions;
import io.podledger.cli.option.BrokerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.ProgressLine;
import io.podledger.cli.option.TermsOptions;
import io.podledger.cli.render.Format;
import io.podledger.cli.report.ReportOptions;
import io.podledger.cli.report.ReportOutput;
import io.podledger.cli.report.ReportView;
import io.podledger.cli.usage.PastPodsView;
import io.podledger.cli.usage.UsageView;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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
public final class ReplayCommand implements Callable<Integer> {
    private static final String LABEL = "label:";

    private final Console console;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Mixin
    private BrokerOptions brokers;

    @Mixin
    private ArchiveOptions archives;

    @Option(
            names = "--whole-log",
            description = "Read every namespace from the log's start, and not from a snapshot before the window.")
    private boolean wholeLog;

    @Option(
            names = "--expect-digest",
            paramLabel = "SHA256",
            description =
                    "Exit 1, with no answer, unless this is the digest of what is read, or the one that export printed.")
    private @Nullable String expected;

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

    public ReplayCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (Stream.of(at != null, question.since != null && !verify, verify)
                        .filter(chosen -> chosen)
                        .count()
                != 1) {
            throw Failure.badInput("ask one thing: --at TIME, --since TIME, or --verify");
        } else if (pods && (at == null ? question.groupBy != null : question.namespace == null)) {
            throw Failure.badInput(
                    at == null
                            ? "--pods makes a row for each pod, so it takes no --group-by"
                            : "with --at, --pods needs -n");
        } else if (verify && archives.isGiven()) {
            throw Failure.badInput("--verify compares with the live topics, so it reads Kafka and not an archive");
        } else if (output.isFocus() && (verify || question.since == null)) {
            throw Failure.badInput("-o focus is for a window: give --since");
        }
        refuseIdle();
        return verify ? verify() : answer();
    }

    /** An option that was passed over would give a confident answer to another question. */
    private void refuseIdle() {
        List<String> ofWindows = List.of(
                "--step",
                "--basis",
                "--group-by",
                "--team",
                "--share-idle",
                "--share-namespaces",
                "--teams",
                "--prices",
                "--name",
                "--peak");
        Stream<String> idle = verify
                ? Stream.concat(ofWindows.stream(), Stream.of("--namespace", "--cluster", "--pods", "--expect-digest"))
                : at == null ? Stream.empty() : Stream.concat(Stream.of("--until"), ofWindows.stream());
        idle.filter(spec.commandLine().getParseResult()::hasMatchedOption)
                .findFirst()
                .ifPresent(option -> {
                    throw Failure.badInput(
                            (verify ? "--verify checks all of its window, so it" : "--at is about one instant, so it")
                                    + " takes no " + option);
                });
    }

    private int answer() {
        BillingTerms given = terms.follow(null).get();
        Map<String, String> parameters = at == null ? question.parameters(output.format()) : question.parameters();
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
        ReplayQuestion asked;
        EventLog log;
        Replay.Result replayed;
        try (var progress = new ProgressLine(console, "Replaying")) {
            Optional<EventLog> archived = archives.open(progress);
            Optional<ExtractScope> extract =
                    archived.orElse(null) instanceof Archive one ? one.scope() : Optional.empty();
            extract.filter(scope -> at == null)
                    .ifPresent(scope ->
                            parameters.putIfAbsent("until", scope.until().toString()));
            asked = new ReplayQuestion(
                    new Question(output.asking(parameters)).under(given),
                    label,
                    pods,
                    console.clock().instant());
            extract.ifPresent(scope -> requireWithin(scope, asked.window()));
            log = archived.orElseGet(() -> new KafkaLog(brokers.existing(), progress));
            replayed = wholeLog
                    ? Replay.run(log, asked.config(), question.cluster, asked.until())
                    : WindowedReplay.run(log, asked.config(), asked.window());
        }
        try (replayed) {
            return isAsExpected(log, replayed.provenance())
                    ? asked.answer(replayed, given, this::print)
                    : Exit.NEGATIVE;
        }
    }

    private int print(JsonNode answer) {
        output.print(
                answer,
                new ReplayView(
                        at == null
                                ? new ReportView()
                                : pods ? new PastPodsView() : new UsageView("cpu", false, false, Integer.MAX_VALUE)),
                console.out());
        (at == null ? ReportView.caveats(answer) : UsageView.caveats(answer)).forEach(console::note);
        if (output.format() == Format.CSV) {
            ReplayView.describe(answer.path("input")).forEach(console::note);
        }
        return Exit.OK;
    }

    private int verify() {
        AuditWindow window = WindowOptions.of(new Question(question.parameters()), console);
        Verification.Result result;
        try (var progress = new ProgressLine(console, "Verifying")) {
            Tail.Opener tails = brokers.existing();
            result = Verification.ofTopics(
                    LiveTopics.read(LiveTopics.Records.of(tails)), new KafkaLog(tails, progress), window);
        }
        return VerifyCommand.print(result, output.format(), console);
    }

    private static void requireWithin(ExtractScope scope, WindowedReplay.Window window) {
        if (window.since().isBefore(scope.since())
                || requireNonNull(window.until()).isAfter(scope.until())) {
            throw Failure.outOfRange(
                    "that archive is an extract, of the time from " + scope.since() + " to " + scope.until());
        }
    }

    private boolean isAsExpected(EventLog log, Provenance read) {
        String digest = expected == null
                ? read.sha256()
                : expected.strip().toLowerCase(Locale.ROOT).replaceFirst("^sha-?256[: ]+", "");
        if (digest.equals(read.sha256())) {
            return true;
        }
        String whole;
        try (var progress = new ProgressLine(console, "Checking the archives")) {
            whole = log instanceof ArchiveChain chain
                    ? chain.digest(progress)
                    : log instanceof Archive one ? one.manifest().sha256() : null;
        }
        if (!digest.equals(whole)) {
            console.note("the digest is not the one expected: what was read has " + read.sha256()
                    + (whole == null ? "" : ", and the archives have " + whole));
        }
        return digest.equals(whole);
    }
}
