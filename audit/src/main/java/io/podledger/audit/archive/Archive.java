package io.podledger.audit.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The log as gzipped JSON Lines: a header, the records, and a manifest. Every thousand lines a seal holds the digest
 * of the lines since the seal before, that one included, so that damage can be placed.
 */
public final class Archive implements EventLog {
    /** Of the archive itself. Each event in it states its own. */
    static final int SCHEMA = 1;

    static final String FORMAT = "podledger-events";

    /** Of lines that wait for their seal. Where they are more, a second reading goes ahead to it. */
    private static final int MOST_HELD = 16 << 20;

    private static final int LINE_OVERHEAD = 200;

    /** Any one line. A key or value that is not UTF-8 is in Base64. */
    record Line(
            @Nullable String archive,
            @Nullable Integer schema,
            @Nullable Integer partitions,
            @Nullable Integer partition,
            @Nullable Long offset,
            @Nullable String key,
            @Nullable String value,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean base64,
            @Nullable String seal,
            @Nullable Provenance manifest,
            ArchiveChain.@Nullable Link link,
            @Nullable ExtractScope extract) {}

    private final String name;
    private final long size;
    private final Supplier<InputStream> bytes;
    private final Progress progress;
    private final int partitions;
    private final Line header;
    private @Nullable Provenance manifest;

    /** Throws a Failure unless it begins as an archive does. */
    public Archive(String name, long size, Supplier<InputStream> bytes, Progress progress) {
        this.name = name;
        this.size = size;
        this.bytes = bytes;
        this.progress = progress;
        Line header;
        try (var lines = new ArchiveLines(name, bytes.get())) {
            header = Json.MAPPER.readValue(requireNonNullElse(lines.next(), ""), Line.class);
        } catch (EOFException e) {
            throw refused("is cut short before the end of line 1");
        } catch (IOException e) {
            header = null;
        }
        if (header == null
                || !FORMAT.equals(header.archive)
                || header.partitions == null
                || header.partitions < 1
                || header.partitions > 65_536) {
            throw Failure.badInput(name + " is not an archive from `podledger export`, or its first line is damaged");
        } else if (!Objects.equals(header.schema, SCHEMA)) {
            throw Failure.badInput(name + " has schema " + header.schema + ", and this podledger reads up to " + SCHEMA
                    + ": upgrade it");
        }
        partitions = header.partitions;
        this.header = header;
    }

    public static Archive open(Path file, Progress progress) {
        return new Archive(
                file.toString(),
                file.toFile().length(),
                () -> {
                    try {
                        return new FileInputStream(file.toFile());
                    } catch (FileNotFoundException e) {
                        throw Failure.badInput(Failure.rootMessage(e));
                    }
                },
                progress);
    }

    ArchiveChain.@Nullable Link link() {
        return header.link;
    }

    /** What it is confined to, if it is an extract. */
    public Optional<ExtractScope> scope() {
        return Optional.ofNullable(header.extract);
    }

    /** Once it has been read. */
    public Provenance manifest() {
        return requireNonNull(manifest);
    }

    @Override
    public int partitions() {
        return partitions;
    }

    /** Reads it all, wanted or not, and passes on only what a seal has vouched for. */
    @Override
    public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
        var recorder = new Provenance.Recorder(partitions);
        var block = new ArrayList<Line>();
        long held = 0;
        try (var lines = new SealedLines();
                var ahead = new SealedLines()) {
            Line line;
            for (line = lines.next(); line.manifest == null; line = lines.next()) {
                if (line.seal == null && lines.number > 1) {
                    block.add(line);
                    held += lines.length + LINE_OVERHEAD;
                }
                while (held > MOST_HELD && ahead.sealed < lines.number) {
                    ahead.next();
                }
                if (line.seal != null || held > MOST_HELD) {
                    block.stream().map(this::entryOf).forEach(((Consumer<Tail.Entry>) recorder::add).andThen(each));
                    block.clear();
                    held = 0;
                    progress.reached(1 - (double) lines.unreadBytes() / size);
                }
            }
            Provenance found = recorder.finish();
            if (!lines.endsAfterASeal()
                    || !found.partitions().equals(line.manifest.partitions())
                    || !found.sha256().equals(line.manifest.sha256())) {
                throw refused("does not match its manifest, on line " + lines.number);
            }
            manifest = found;
        }
    }

    /** One reading of the file, which checks each seal as it comes to it. Each method throws a Failure for damage. */
    private final class SealedLines implements AutoCloseable {
        private final MessageDigest digest = Provenance.newDigest();
        private @Nullable ArchiveLines lines;

        /** Of the last line, and of the last seal. */
        private long number;

        private long sealed = 1;
        private int length;

        Line next() {
            String text = nextText();
            if (text == null) {
                throw refused("is cut short after line " + number + ": it has no manifest");
            }
            Line line = parse(text, ++number);
            if (line.seal != null && !line.seal.equals(Provenance.hex(digest))) {
                throw refused("was altered between lines " + sealed + " and " + number);
            }
            sealed = line.seal == null ? sealed : number;
            length = text.length();
            digest.update((text + "\n").getBytes(UTF_8));
            return line;
        }

        boolean endsAfterASeal() {
            return sealed == number - 1 && nextText() == null;
        }

        private @Nullable String nextText() {
            try {
                lines = lines == null ? new ArchiveLines(name, bytes.get()) : lines;
                return lines.next();
            } catch (IOException e) {
                throw refused("is cut short or damaged after line " + number);
            }
        }

        long unreadBytes() {
            return requireNonNull(lines).unreadBytes();
        }

        @Override
        public void close() {
            if (lines != null) {
                lines.close();
            }
        }
    }

    private Line parse(String text, long number) {
        Line line;
        try {
            line = Json.MAPPER.readValue(text, Line.class);
        } catch (JsonProcessingException e) {
            line = null;
        }
        if (line == null) {
            throw refused("is cut short or altered at line " + number);
        }
        return line;
    }

    private Tail.Entry entryOf(Line line) {
        if (line.partition == null || line.offset == null || line.partition < 0 || line.partition >= partitions) {
            throw refused("has a record with no valid partition and offset");
        }
        try {
            return new Tail.Entry(
                    line.partition, line.offset, decode(line.key, line.base64), decode(line.value, line.base64));
        } catch (IllegalArgumentException e) {
            throw refused("has a record that is not the Base64 that it claims to be, at offset " + line.offset);
        }
    }

    private Failure refused(String why) {
        return Failure.badInput(name + " " + why);
    }

    private static byte @Nullable [] decode(@Nullable String text, boolean base64) {
        return text == null ? null : base64 ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
    }
}
