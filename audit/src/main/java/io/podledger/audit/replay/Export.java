package io.podledger.audit.replay;

import io.podledger.audit.archive.ArchiveChain;
import io.podledger.audit.archive.ArchiveFile;
import io.podledger.audit.archive.EventLog;
import io.podledger.audit.archive.ExtractScope;
import io.podledger.audit.archive.KafkaLog;
import io.podledger.audit.archive.Provenance;
import io.podledger.history.parquet.ExportLock;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.Topic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the log, or a part of it, to archives. */
public final class Export {
    /** An archive of a chain holds at most so many, so that a replay can pass over most, and an interrupted export loses little. */
    private static final int MOST_RECORDS = 100_000;

    /** {@code sha256} is of the whole chain, and is empty while that has nothing. */
    public record Added(String directory, int archivesAdded, long recordsAdded, String sha256) {}

    private final Path directory;
    private final int partitions;
    private ArchiveChain.Link next;
    private final ArchiveChain.Latest latest = new ArchiveChain.Latest();
    private @Nullable ArchiveFile open;
    private long records;

    private Export(Path directory, int partitions, ArchiveChain.Link next) {
        this.directory = directory;
        this.partitions = partitions;
        this.next = next;
    }

    public static Provenance toFile(EventLog log, Path file, @Nullable ExtractScope scope) {
        try (var out = new ArchiveFile(file, log.partitions(), scope == null ? Map.of() : Map.of("extract", scope))) {
            log.read(out::add, partition -> true);
            return out.finish();
        } catch (IOException | UncheckedIOException e) {
            throw ArchiveFile.cannotWrite(file, e);
        }
    }

    /** Adds what the directory lacks. */
    public static Added toChain(Tail.Opener tails, Path directory, EventLog.Progress progress) {
        try {
            return ExportLock.holding(directory, () -> {
                ArchiveChain.Link end = ArchiveChain.find(directory, progress)
                        .map(chain -> endOf(chain, tails, directory))
                        .orElse(null);
                var export = new Export(
                        directory, tails.partitions(), end == null ? ArchiveChain.Link.first(tails.partitions()) : end);
                return export.write(new KafkaLog(tails, progress, end == null ? null : end.next()));
            });
        } catch (IOException | UncheckedIOException e) {
            throw ArchiveFile.cannotWrite(directory, e);
        }
    }

    /** Throws a Failure unless the log goes on from there. */
    private static ArchiveChain.Link endOf(ArchiveChain chain, Tail.Opener tails, Path directory) {
        var last = new HashMap<Integer, Tail.Entry>();
        ArchiveChain.Link end = chain.end(entry -> last.put(entry.partition(), entry));
        Failure foreign = Failure.badInput(
                directory
                        + " has the archives of another log: check --bootstrap-server and --topic-prefix, or name a new directory");
        if (chain.partitions() != tails.partitions()) {
            throw foreign;
        }
        try (Tail tail = tails.open(Topic.EVENTS)) {
            List<Long> starts = tail.starts();
            List<Long> ends = tail.ends();
            Map<Integer, Tail.Entry> found =
                    tail.at(end.next().stream().map(offset -> offset - 1).toList());
            for (int i = 0; i < tails.partitions(); i++) {
                long wanted = end.next().get(i);
                Tail.Entry archived = last.get(i);
                if (wanted > ends.get(i)
                        || (archived != null && wanted > starts.get(i) && !archived.saysTheSameAs(found.get(i)))) {
                    throw foreign;
                } else if (wanted < starts.get(i)) {
                    throw Failure.outOfRange("Kafka has dropped offsets " + wanted + " to " + starts.get(i)
                            + " of partition " + i + " since the last export, so " + directory
                            + " cannot go on: keep it, and name a new directory");
                }
            }
        }
        return end;
    }

    private Added write(EventLog log) throws IOException {
        int first = next.number();
        try {
            log.read(this::add, partition -> true);
            finishArchive();
        } finally {
            if (open != null) {
                open.close();
            }
        }
        return new Added(directory.toString(), next.number() - first, records, next.follows());
    }

    private void add(Tail.Entry entry) {
        try {
            if (open == null) {
                open = new ArchiveFile(directory.resolve(next.fileName()), partitions, Map.of("link", next));
            }
            open.add(entry);
            latest.accept(entry);
            if (++records % MOST_RECORDS == 0) {
                finishArchive();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void finishArchive() throws IOException {
        if (open != null) {
            next = next.after(open.finish(), latest.time);
            open = null;
        }
    }
}
