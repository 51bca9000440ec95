package io.podledger.cli.audit;

import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.Import;
import io.podledger.cli.option.ArchiveOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.KafkaOptions;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.option.ProgressLine;
import io.podledger.cli.render.FieldsView;
import io.podledger.kafka.Kafka;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "import",
        description = "Restore an empty installation from archives. Start serve and ingest afterwards.",
        footer = {"Example:", "  podledger import --bootstrap-server kafka:9092 --archive-dir /backup/podledger"})
public final class ImportCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private KafkaOptions kafka;

    @Mixin
    private ArchiveOptions archives;

    @Mixin
    private OutputOptions output;

    public ImportCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        kafka.validate();
        Import.Result result;
        try (var progress = new ProgressLine(console, "Importing")) {
            EventLog log = archives.open(progress)
                    .orElseThrow(() -> Failure.badInput("name the archives with --archive-dir DIR or --archive FILE"));
            result = into(kafka, kafka.brokers.client(), log);
        }
        output.format.print(Json.tree(result), new FieldsView(), console.out());
        return Exit.OK;
    }

    public static Import.Result into(KafkaOptions kafka, Map<String, Object> client, EventLog log) {
        Kafka topics = kafka.prepare(client, log.partitions());
        return Import.run(log, new Tail.Opener(topics.client(), topics.prefix(), topics.partitions()));
    }
}
