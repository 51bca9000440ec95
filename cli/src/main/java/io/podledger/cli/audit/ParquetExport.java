package io.podledger.cli.audit;

import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.audit.archive.Archive;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.replay.AuditWindow;
import io.podledger.audit.replay.Replay;
import io.podledger.audit.replay.WindowedReplay;
import io.podledger.cli.client.HttpBackend;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.ProgressLine;
import io.podledger.history.parquet.ParquetDays;
import io.podledger.history.parquet.ParquetFolder;
import io.podledger.history.past.Past;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.Json;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Function;

/** Brings a folder of Parquet files up to date: from a server's history, or from a replay of the log. */
record ParquetExport(Console console, Path directory, AuditWindow window) {
    ParquetFolder.Written fromServer(HttpBackend server) {
        var index = Json.MAPPER.convertValue(
                server.get(Route.EXPORT, Question.parameters("since", window.since(), "until", window.until())),
                ParquetDays.Index.class);
        return write(
                index,
                (day, out) -> server.download(
                        Route.EXPORT_DAY,
                        Question.parameters("table", day.table().folder(), "day", day.day()),
                        out));
    }

    /** The files are of whole days, so the replay is too. */
    ParquetFolder.Written fromLog(Function<EventLog.Progress, EventLog> open) {
        Instant since = window.since();
        Instant until = window.until() == null
                ? null
                : Instants.nextMidnight(window.until().minusMillis(1));
        Replay.Result replayed;
        try (var progress = new ProgressLine(console, "Replaying")) {
            EventLog log = open.apply(progress);
            if (log instanceof Archive one && one.scope().isPresent()) {
                throw Failure.badInput("that archive is an extract, and --parquet writes whole days of whole clusters");
            }
            replayed = since == null
                    ? Replay.run(log, LedgerConfig.REPLAY, null, until)
                    : WindowedReplay.run(
                            log,
                            LedgerConfig.REPLAY,
                            new WindowedReplay.Window(null, null, Instants.midnight(since), until));
        }
        try (replayed;
                var past = new Past(replayed.router(), replayed)) {
            var days = new ParquetDays(past);
            return write(days.index(since, window.until()), (day, out) -> {
                days.write(day.table(), day.day(), out);
                return day.digest();
            });
        }
    }

    private ParquetFolder.Written write(ParquetDays.Index index, ParquetFolder.Source source) {
        ParquetFolder.Written written;
        try (var progress = new ProgressLine(console, "Exporting")) {
            written = ParquetFolder.update(directory, index, source, progress::reached);
        }
        written.notes().forEach(note -> console.note("PARTIAL: " + note));
        if (written.filesKept() > 0) {
            console.note(
                    "some files have time or namespaces that this source lacks, and are kept; where it has later hours of their day, as _earlier-*");
        }
        return written;
    }
}
