package io.podledger.cli.audit;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.sync.TimeRange;
import io.podledger.api.route.Question;
import io.podledger.audit.archive.ExtractScope;
import io.podledger.audit.archive.KafkaLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.audit.replay.Export;
import io.podledger.audit.replay.Extract;
import io.podledger.audit.replay.SnapshotCheck;
import io.podledger.cli.client.ServerOptions;
import io.podledger.cli.option.ArchiveOptions;
import io.podledger.cli.option.BrokerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.option.ProgressLine;
import io.podledger.cli.render.FieldsView;
import io.podledger.history.parquet.ParquetFolder;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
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
        name = "export",
        description = "Write the events to compressed archives, or the past to Parquet.",
        footer = {
            "Examples:",
            "  podledger export --bootstrap-server kafka:9092 --archive-dir /backup/podledger",
            "  podledger export --bootstrap-server kafka:9092 --archive ml.jsonl.gz --namespaces ml,ml-dev --since 2026-03 --until 2026-04",
            "  podledger export --parquet ./past --server http://podledger:8080"
        })
public final class ExportCommand implements Callable<Integer> {
    private final Console console;

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Mixin
    private BrokerOptions brokers;

    @Option(
            names = "--parquet",
            paramLabel = "DIR",
            description = "Write the days of spans and runs that this directory lacks, or has otherwise.")
    private @Nullable Path parquet;

    @Mixin
    private ServerOptions server;

    @Option(
            names = "--archive",
            paramLabel = "FILE",
            description = "The file to write, which must not exist. With --parquet, the one to read.")
    private @Nullable Path archive;

    @Option(
            names = "--archive-dir",
            paramLabel = "DIR",
            description = "Add what this directory lacks, chained to what it has. With --parquet, read it.")
    private @Nullable Path directory;

    @Option(
            names = "--namespaces",
            paramLabel = "NS",
            split = ",",
            description = "With --since and --until: an extract of only these.")
    private List<String> namespaces = new ArrayList<>();

    @Option(names = "--cluster", paramLabel = "NAME", description = "The extract's cluster. Default: all")
    private @Nullable String cluster;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "The start of an extract, or of the days for Parquet.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "The end of an extract, or of the days for Parquet.")
    private @Nullable String until;

    @Option(names = "--zone", paramLabel = "ZONE", description = "The zone of times with no offset. Default: UTC")
    private @Nullable String zone;

    @Mixin
    private OutputOptions output;

    public ExportCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (parquet != null) {
            output.format.print(Json.tree(toParquet(parquet)), new FieldsView(), console.out());
            return Exit.OK;
        }
        ExtractScope scope = scope();
        boolean hasWritten = true;
        if (archive != null && directory == null) {
            toFile(archive, scope);
        } else if (archive != null || directory == null) {
            throw Failure.badInput("name one of --archive FILE, --archive-dir DIR and --parquet DIR");
        } else if (scope != null) {
            throw Failure.badInput("an extract is one file: give --archive in place of --archive-dir");
        } else {
            Export.Added added;
            try (var progress = new ProgressLine(console, "Exporting")) {
                added = Export.toChain(brokers.existing(), directory, progress);
            }
            hasWritten = added.archivesAdded() > 0;
            output.format.print(Json.tree(added), new FieldsView(), console.out());
        }

        if (scope == null && hasWritten) {
            SnapshotCheck.clustersWithout(
                            ArchiveOptions.open(archive == null ? requireNonNull(directory) : archive, fraction -> {}))
                    .forEach(name -> console.note("WARNING: the log has no whole snapshot of cluster " + name
                            + ", so its books cannot be made again from this: restart its ingester, and export again"));
        }
        return Exit.OK;
    }

    private ParquetFolder.Written toParquet(Path folder) {
        if (isTyped("--namespaces") || isTyped("--cluster")) {
            throw Failure.badInput("--parquet writes all that may be seen, so it takes no --namespaces or --cluster");
        }
        if (Stream.of("--server", "--archive", "--archive-dir", "--bootstrap-server")
                        .filter(this::isTyped)
                        .count()
                > 1) {
            throw Failure.badInput("--parquet reads one of --server, --archive, --archive-dir and --bootstrap-server");
        }
        var export = new ParquetExport(
                console,
                folder,
                WindowOptions.of(
                        new Question(Question.parameters("since", since, "until", until, "zone", zone)), console));
        Path archives = archive == null ? directory : archive;
        if (archives != null) {
            return export.fromLog(progress -> ArchiveOptions.open(archives, progress));
        }
        return brokers.isGiven() && !isTyped("--server")
                ? export.fromLog(progress -> new KafkaLog(brokers.existing(), progress))
                : export.fromServer(server.backend(console));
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
        var window = new Question(Question.parameters("since", since, "until", until, "zone", zone));
        Instant now = console.clock().instant();
        var scope = new ExtractScope(
                cluster, names, requireNonNull(window.time("since", now)), requireNonNull(window.time("until", now)));
        TimeRange.requireInOrder(scope.since(), scope.until());
        return scope;
    }

    private boolean isTyped(String option) {
        return spec.commandLine().getParseResult().hasMatchedOption(option);
    }
}
