package io.podledger.audit.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A directory of numbered archives, each of which names the digest of all before it. Together they are one log. */
public final class ArchiveChain implements EventLog {
    /**
     * In an archive's first line: where those before it leave off.
     *
     * @param follows the digest of the chain so far
     * @param next for each partition, the offset after its last record
     * @param latest no record so far was observed after this
     */
    public record Link(int number, String follows, List<Long> next, Instant latest) {
        public static Link first(int partitions) {
            return new Link(1, "", Collections.nCopies(partitions, 0L), Instant.EPOCH);
        }

        public Link after(Provenance archive, Instant itsLatest) {
            MessageDigest digest = Provenance.newDigest();
            digest.update((follows + archive.sha256()).getBytes(UTF_8));
            return new Link(
                    number + 1,
                    Provenance.hex(digest),
                    archive.partitions().stream()
                            .map(range -> range.records() == 0 ? next.get(range.partition()) : range.until())
                            .toList(),
                    itsLatest.isAfter(latest) ? itsLatest : latest);
        }

        public String fileName() {
            return String.format(Locale.ROOT, "events-%06d.jsonl.gz", number);
        }
    }

    private record Part(Path file, Link link, int partitions) {}

    private static final Pattern NAME = Pattern.compile("events-\\d{6,9}\\.jsonl\\.gz");

    private final List<Part> parts;
    private final Progress progress;

    private ArchiveChain(List<Part> parts, Progress progress) {
        this.parts = parts;
        this.progress = progress;
    }

    /** Reads only first lines. Throws a Failure that names an archive which is missing or out of place. */
    public static ArchiveChain open(Path directory, Progress progress) {
        return find(directory, progress)
                .orElseThrow(() ->
                        Failure.badInput(directory + " has no archives: `podledger export --archive-dir` writes them"));
    }

    public static Optional<ArchiveChain> find(Path directory, Progress progress) {
        String[] names =
                directory.toFile().list((folder, name) -> NAME.matcher(name).matches());
        if (names == null) {
            throw Failure.badInput(directory + " is not a directory that can be read");
        }
        Arrays.sort(names, Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
        var parts = new ArrayList<Part>();
        for (String name : names) {
            String expected = new Link(parts.size() + 1, "", List.of(), Instant.EPOCH).fileName();
            if (!name.equals(expected)) {
                throw Failure.badInput(directory.resolve(expected) + " is missing from the chain");
            }
            Archive archive = Archive.open(directory.resolve(name), fraction -> {});
            Link link = archive.link();
            if (link == null
                    || link.number() != parts.size() + 1
                    || link.next().size() != archive.partitions()
                    || (!parts.isEmpty() && archive.partitions() != parts.get(0).partitions)) {
                throw Failure.badInput(directory.resolve(name) + " does not belong at that place in the chain");
            }
            parts.add(new Part(directory.resolve(name), link, archive.partitions()));
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(new ArchiveChain(parts, progress));
    }

    @Override
    public int partitions() {
        return parts.get(0).partitions;
    }

    @Override
    public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
        var unused = read(each, wanted, progress);
    }

    /** Returns the digest of the chain as far as it has read. */
    private String read(Consumer<Tail.Entry> each, IntPredicate wanted, Progress reading) {
        String digest = parts.get(0).link.follows();
        for (int i = 0; i < parts.size() && IntStream.range(0, partitions()).anyMatch(wanted); i++) {
            Part part = parts.get(i);
            double before = i;
            Archive archive = Archive.open(part.file, fraction -> reading.reached((before + fraction) / parts.size()));
            archive.read(each, wanted);
            digest = part.link.after(archive.manifest(), Instant.EPOCH).follows();
            if (i + 1 < parts.size() && !digest.equals(parts.get(i + 1).link.follows())) {
                throw Failure.badInput(part.file + " is not the archive that "
                        + parts.get(i + 1).file.getFileName() + " follows: one of the two was replaced");
            }
        }
        return digest;
    }

    @Override
    public Optional<EventLog> from(Instant time) {
        int skipped = (int) parts.stream()
                .skip(1)
                .takeWhile(part -> part.link.latest().isBefore(time))
                .count();
        return skipped == 0
                ? Optional.empty()
                : Optional.of(new ArchiveChain(parts.subList(skipped, parts.size()), progress));
    }

    /** What {@code export} last printed. It reads every archive, since the last only claims what those before it have. */
    public String digest(Progress checking) {
        return read(entry -> {}, partition -> true, checking);
    }

    /** Where a further archive would begin. It passes on the last one's records. */
    public Link end(Consumer<Tail.Entry> each) {
        Part last = parts.get(parts.size() - 1);
        Archive archive = Archive.open(last.file, fraction -> {});
        var latest = new Latest();
        archive.read(each.andThen(latest), partition -> true);
        return last.link.after(archive.manifest(), latest.time);
    }

    /** The latest time at which any of some records was observed. */
    public static final class Latest implements Consumer<Tail.Entry> {
        public Instant time = Instant.EPOCH;

        @Override
        public void accept(Tail.Entry entry) {
            time = EventHead.of(entry)
                    .map(EventHead::observedAt)
                    .filter(time::isBefore)
                    .orElse(time);
        }
    }
}
