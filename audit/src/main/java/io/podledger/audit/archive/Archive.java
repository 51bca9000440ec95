package io.podledger.audit.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The log as gzipped JSON Lines: a header, the records, and a manifest. Every thousand lines a seal holds the digest
 * of the lines since the seal before, that one included, so that damage can be placed.
 */
public final class Archive implements EventLog {
    /** Of the archive itself. Each event in it states its own. */
    static final int SCHEMA = 1;

    static final String FORMAT = "podledger-events";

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
        try (BufferedReader lines = lines(bytes.get())) {
            header = Json.MAPPER.readValue(requireNonNullElse(lines.readLine(), ""), Line.class);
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

    public static Provenance write(EventLog log, OutputStream target) throws IOException {
        try (var out = new ArchiveWriter(target, log.partitions(), Map.of())) {
            log.read(out::add, partition -> true);
            return out.finish();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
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
        MessageDigest digest = Provenance.newDigest();
        long number = 0;
        long blockStart = 1;
        try (InputStream file = bytes.get();
                BufferedReader lines = lines(file)) {
            for (String text = lines.readLine(); text != null; text = lines.readLine()) {
                Line line = parse(text, ++number);
                if (line.seal != null) {
                    if (!line.seal.equals(Provenance.hex(digest))) {
                        throw refused("was altered between lines " + blockStart + " and " + number);
                    }
                    block.stream().map(this::entryOf).forEach(((Consumer<Tail.Entry>) recorder::add).andThen(each));
                    block.clear();
                    blockStart = number;
                    progress.reached(1 - (double) file.available() / size);
                } else if (line.manifest != null) {
                    Provenance found = recorder.finish();
                    if (blockStart != number - 1
                            || lines.readLine() != null
                            || !found.partitions().equals(line.manifest.partitions())
                            || !found.sha256().equals(line.manifest.sha256())) {
                        throw refused("does not match its manifest, on line " + number);
                    }
                    manifest = found;
                    return;
                } else if (number > 1) {
                    block.add(line);
                }
                digest.update((text + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw refused("is cut short or damaged after line " + number);
        }
        throw refused("is cut short after line " + number + ": it has no manifest");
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

    private static BufferedReader lines(InputStream compressed) throws IOException {
        return new BufferedReader(new InputStreamReader(new GZIPInputStream(compressed, 1 << 16), UTF_8));
    }

    private static byte @Nullable [] decode(@Nullable String text, boolean base64) {
        return text == null ? null : base64 ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
    }
}
