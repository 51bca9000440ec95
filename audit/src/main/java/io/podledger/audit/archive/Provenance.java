package io.podledger.audit.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.kafka.Tail;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a result was computed from. The same events give the same digests, from Kafka or from an archive.
 *
 * @param rules the version of the accounting rules
 * @param sha256 of the partitions' digests, in order, as hexadecimal text
 */
public record Provenance(int rules, String sha256, List<Range> partitions) {
    /** The offsets from {@code from} up to {@code until}; both are 0 for an empty partition. */
    public record Range(int partition, long from, long until, long records, String sha256) {}

    /** Takes each record's offset as 8 bytes, then its key and its value, each after its length as 4 (-1 for none). */
    public static final class Recorder {
        private final MessageDigest[] digests;
        private final long[] from;
        private final long[] until;
        private final long[] records;

        public Recorder(int partitions) {
            digests = Stream.generate(Provenance::newDigest).limit(partitions).toArray(MessageDigest[]::new);
            from = new long[partitions];
            until = new long[partitions];
            records = new long[partitions];
        }

        public void add(Tail.Entry entry) {
            int partition = entry.partition();
            if (records[partition]++ == 0) {
                from[partition] = entry.offset();
            }
            until[partition] = entry.offset() + 1;
            digests[partition].update(
                    ByteBuffer.allocate(Long.BYTES).putLong(entry.offset()).array());
            add(digests[partition], entry.key());
            add(digests[partition], entry.value());
        }

        private static void add(MessageDigest digest, byte @Nullable [] bytes) {
            digest.update(ByteBuffer.allocate(Integer.BYTES)
                    .putInt(bytes == null ? -1 : bytes.length)
                    .array());
            if (bytes != null) {
                digest.update(bytes);
            }
        }

        /** Once only. */
        public Provenance finish() {
            List<Range> ranges = IntStream.range(0, digests.length)
                    .mapToObj(i -> new Range(i, from[i], until[i], records[i], hex(digests[i])))
                    .toList();
            MessageDigest all = newDigest();
            ranges.forEach(range -> all.update(range.sha256.getBytes(UTF_8)));
            return new Provenance(StoreHeader.RULES, hex(all), ranges);
        }
    }

    static MessageDigest newDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }

    static String hex(MessageDigest digest) {
        return HexFormat.of().formatHex(digest.digest());
    }
}
