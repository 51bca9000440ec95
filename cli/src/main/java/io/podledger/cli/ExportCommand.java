package io.podledger.cli;

import io.podledger.aggregate.replay.Archive;
import io.podledger.aggregate.replay.KafkaLog;
import io.podledger.aggregate.replay.Provenance;
import io.podledger.aggregate.streams.Tail;
import io.podledger.cli.render.FieldsView;
import io.podledger.cli.render.ReplayView;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Write the events to a compressed archive, with a manifest of digests.",
        footer = {"Example:", "  podledger export --bootstrap-server kafka:9092 --archive events.jsonl.gz"})
final class ExportCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private BrokerOptions brokers;

    @Option(
            names = "--archive",
            paramLabel = "FILE",
            required = true,
            description = "The file to write. It must not exist.")
    private Path archive = Path.of("");

    @Mixin
    private OutputOptions output;

    ExportCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        if (Files.exists(archive)) {
            throw Failure.badInput(
                    archive + " exists, and an archive is never overwritten: name another with --archive");
        }
        Tail.Opener tails = brokers.existing();
        // Under its own name it appears only when it is whole.
        Path partial = archive.resolveSibling(archive.getFileName() + ".partial");
        Provenance manifest;
        try (var progress = new ProgressLine(console, "Exporting");
                OutputStream out = new FileOutputStream(partial.toFile())) {
            manifest = Archive.write(new KafkaLog(tails, progress), out);
            Files.move(partial, archive);
        } catch (IOException e) {
            throw Failure.badInput("cannot write " + archive + ": " + Failure.rootMessage(e));
        } finally {
            Files.deleteIfExists(partial);
        }
        output.format.print(
                Json.tree(Map.of("archive", archive.toString(), "input", manifest)),
                new ReplayView(new FieldsView()),
                console.out());
        return Exit.OK;
    }
}
