package io.podledger.cli.audit;

import io.podledger.aggregate.sync.TimeRange;
import io.podledger.api.route.TimeParser;
import io.podledger.audit.archive.ExtractScope;
import io.podledger.audit.archive.KafkaLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.Export;
import io.podledger.audit.replay.Extract;
import io.podledger.cli.option.BrokerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.option.ProgressLine;
import io.podledger.cli.render.FieldsView;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Write the events to compressed archives, with digests.",
        footer = {
            "Examples:",
            "  podledger export --bootstrap-server kafka:9092 --archive-dir /backup/podledger",
            "  podledger export --bootstrap-server kafka:9092 --archive ml.jsonl.gz --namespaces ml,ml-dev --since 2026-03 --until 2026-04"
        })
public final class ExportCommand implements Callable<Integer> {
    private final Console console;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Mixin
    private BrokerOptions brokers;

    @Option(names = "--archive", paramLabel = "FILE", description = "The file to write. It must not exist.")
    private @Nullable Path archive;

    @Option(
            names = "--archive-dir",
            paramLabel = "DIR",
            description = "Add what this directory lacks, chained to what it has.")
    private @Nullable Path directory;

    @Option(
            names = "--namespaces",
            paramLabel = "NS",
            split = ",",
            description = "With --since and --until: an extract of only these.")
    private List<String> namespaces = new ArrayList<>();

    @Option(names = "--cluster", paramLabel = "NAME", description = "The extract's cluster. Default: all")
    private @Nullable String cluster;

    @Option(names = "--since", paramLabel = "TIME", description = "The extract's start.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Its end.")
    private @Nullable String until;

    @Option(names = "--zone", paramLabel = "ZONE", description = "For times with no offset. Default: UTC")
    private @Nullable String zone;

    @Mixin
    private OutputOptions output;

    public ExportCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        ExtractScope scope = scope();
        if (archive != null && directory == null) {
            toFile(archive, scope);
        } else if (archive != null || directory == null) {
            throw Failure.badInput("name one of --archive FILE and --archive-dir DIR");
        } else if (scope != null) {
            throw Failure.badInput("an extract is one file: give --archive in place of --archive-dir");
        } else {
            Export.Added added;
            try (var progress = new ProgressLine(console, "Exporting")) {
                added = Export.toChain(brokers.existing(), directory, progress);
            }
            output.format.print(Json.tree(added), new FieldsView(), console.out());
        }
        return Exit.OK;
    }

    private void toFile(Path file, @Nullable ExtractScope scope) {
        if (Files.exists(file)) {
            throw Failure.badInput(file + " exists, and an archive is never overwritten: name another with --archive");
        }
        Provenance manifest;
        try (var progress = new ProgressLine(console, "Exporting")) {
            var log = new KafkaLog(brokers.existing(), progress);
            manifest = Export.toFile(scope == null ? log : Extract.of(log, scope), file, scope);
        }
        output.format.print(
                Json.tree(Map.of("archive", file.toString(), "input", manifest)),
                new ReplayView(new FieldsView()),
                console.out());
    }

    /** Variables that are set for a service beside it, such as its cluster, do not make an extract. */
    private @Nullable ExtractScope scope() {
        if (since == null && until == null && !isTyped("--namespaces") && !isTyped("--cluster")) {
            return null;
        }
        if (since == null || until == null || namespaces.isEmpty()) {
            throw Failure.badInput("an extract needs --namespaces, --since and --until");
        }
        List<String> names =
                namespaces.stream().map(String::strip).distinct().sorted().toList();
        if (!names.stream().allMatch(Names::isValid)) {
            throw Failure.badInput("--namespaces: each must be " + Names.RULE);
        }
        ZoneId where = zone == null ? null : TimeParser.zone(zone);
        var scope = new ExtractScope(
                cluster,
                names,
                TimeParser.parse("since", since, where, console.clock().instant()),
                TimeParser.parse("until", until, where, console.clock().instant()));
        TimeRange.requireInOrder(scope.since(), scope.until());
        return scope;
    }

    private boolean isTyped(String option) {
        return spec.commandLine().getParseResult().hasMatchedOption(option);
    }
}
