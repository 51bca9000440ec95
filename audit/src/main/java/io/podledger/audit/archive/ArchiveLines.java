package io.podledger.audit.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.kafka.topics.KafkaNeeds;
import io.podledger.model.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** An archive's lines. A few megabytes of gzip can hold one that no heap does. */
final class ArchiveLines implements AutoCloseable {
    /** Twice the largest record that podledger writes, for its escapes. */
    static final int MOST_BYTES = 2 * KafkaNeeds.MAX_ENTRY_BYTES;

    private final String name;
    private final InputStream compressed;
    private final InputStream input;
    private final byte[] chunk = new byte[1 << 16];
    private int position;
    private int limit;
    private long number;

    ArchiveLines(String name, InputStream compressed) throws IOException {
        this.name = name;
        this.compressed = compressed;
        this.input = new GZIPInputStream(compressed, chunk.length);
    }

    /** Null at the end. Throws a Failure for one that is too long. */
    @Nullable
    String next() throws IOException {
        var line = new ByteArrayOutputStream(0);
        while (position < limit || fill()) {
            int start = position;
            while (position < limit && chunk[position] != '\n') {
                position++;
            }
            if (line.size() + position - start > MOST_BYTES) {
                throw Failure.badInput(
                        name + ": line " + (number + 1) + " is beyond the limit of " + (MOST_BYTES >> 20) + " MiB");
            }
            line.write(chunk, start, position - start);
            if (position < limit) {
                position++;
                return counted(line);
            }
        }
        return line.size() == 0 ? null : counted(line);
    }

    private String counted(ByteArrayOutputStream line) {
        number++;
        String text = line.toString(UTF_8);
        return text.endsWith("\r") ? text.substring(0, text.length() - 1) : text;
    }

    private boolean fill() throws IOException {
        position = 0;
        limit = Math.max(0, input.read(chunk));
        return limit > 0;
    }

    long unreadBytes() {
        try {
            return compressed.available();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            input.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
