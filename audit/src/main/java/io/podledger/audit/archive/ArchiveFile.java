package io.podledger.audit.archive;

import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/** An archive that is being written. It has its own name only once it is whole, and on the disk. */
public final class ArchiveFile implements Closeable {
    private final Path file;
    private final Path partial;
    private final ArchiveWriter writer;

    public ArchiveFile(Path file, int partitions, Map<String, ?> moreInHeader) throws IOException {
        this.file = file;
        this.partial = file.resolveSibling(file.getFileName() + ".partial");
        this.writer = new ArchiveWriter(new FileOutputStream(partial.toFile()), partitions, moreInHeader);
    }

    public static Failure cannotWrite(Path file, Exception cause) {
        return Failure.badInput("cannot write " + file + ": " + Failure.rootMessage(cause));
    }

    public void add(Tail.Entry entry) {
        writer.add(entry);
    }

    public Provenance finish() throws IOException {
        Provenance manifest = writer.finish();
        writer.close();
        try (var written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
            written.force(true);
        }
        Files.move(partial, file);
        return manifest;
    }

    @Override
    public void close() throws IOException {
        try {
            writer.close();
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
