package io.podledger.audit.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kafka.Tail;
import io.podledger.model.Json;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the lines that {@link Archive} reads. A failure to write is an UncheckedIOException. */
final class ArchiveWriter implements Closeable {
    private static final int BLOCK = 1000;

    private final MessageDigest digest = Provenance.newDigest();
    private final OutputStream out;
    private final Provenance.Recorder recorder;
    private int unsealed;

    ArchiveWriter(OutputStream target, int partitions, Map<String, ?> moreInHeader) throws IOException {
        out = new DigestOutputStream(new BufferedOutputStream(new GZIPOutputStream(target, 1 << 16), 1 << 16), digest);
        recorder = new Provenance.Recorder(partitions);
        ObjectNode header = Json.MAPPER
                .createObjectNode()
                .put("archive", Archive.FORMAT)
                .put("schema", Archive.SCHEMA)
                .put("partitions", partitions);
        moreInHeader.forEach(header::putPOJO);
        write(header);
    }

    void add(Tail.Entry entry) {
        recorder.add(entry);
        boolean base64 = !isText(entry.key()) || !isText(entry.value());
        write(new Archive.Line(
                null,
                null,
                null,
                entry.partition(),
                entry.offset(),
                encode(entry.key(), base64),
                encode(entry.value(), base64),
                base64,
                null,
                null,
                null,
                null));
    }

    Provenance finish() {
        seal();
        Provenance manifest = recorder.finish();
        write(Map.of("manifest", manifest));
        return manifest;
    }

    private void write(Object line) {
        try {
            out.write(Json.write(line));
            out.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (++unsealed == BLOCK) {
            seal();
        }
    }

    private void seal() {
        unsealed = 0;
        write(Map.of("seal", Provenance.hex(digest)));
    }

    private static boolean isText(byte @Nullable [] bytes) {
        return bytes == null || Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8));
    }

    private static @Nullable String encode(byte @Nullable [] bytes, boolean base64) {
        return bytes == null ? null : base64 ? Base64.getEncoder().encodeToString(bytes) : new String(bytes, UTF_8);
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
