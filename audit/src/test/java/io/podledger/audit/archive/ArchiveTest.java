package io.podledger.audit.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public class ArchiveTest {
    private final Bench bench = new Bench().start(Kube.pod("p", 1));
    private byte[] archive;

    public static Archive open(byte[] bytes) {
        return new Archive("a.gz", bytes.length, () -> new ByteArrayInputStream(bytes), fraction -> {});
    }

    @BeforeEach
    void export() throws IOException {
        bench.sendRaw(new byte[] {(byte) 0xff}, null);
        IntStream.range(0, 2100).forEach(i -> bench.sendRaw(null, ("junk " + i).getBytes(UTF_8)));
        archive = archiveOf(bench);
    }

    @Test
    void shouldGiveBackEveryByteOfEveryRecord() {
        var read = new ArrayList<Tail.Entry>();
        open(archive).read(read::add, partition -> true);
        assertThat(read).usingRecursiveComparison().isEqualTo(bench.log);
    }

    @Test
    void shouldPlaceAnAlteredOrRemovedLine() throws IOException {
        assertRefused(
                edited(lines -> lines.set(1500, lines.get(1500).replace("junk", "JUNK"))),
                "was altered between lines 1001 and 2001");
        assertRefused(edited(lines -> lines.remove(5)), "was altered between lines 1 and 1000");
        assertRefused(edited(lines -> lines.subList(1001, 2001).clear()), "was altered between lines 1001 and");
        assertRefused(edited(lines -> lines.set(7, "{oops")), "altered at line 8");
        assertRefused(edited(lines -> lines.set(7, "null")), "altered at line 8");
    }

    @Test
    void shouldRefuseWhatIsCutShortOrAddedTo() throws IOException {
        assertRefused(Arrays.copyOf(archive, archive.length / 2), "is cut short");
        assertRefused(Arrays.copyOf(archive, archive.length - 3), "is cut short");
        assertRefused(edited(lines -> lines.subList(2001, lines.size()).clear()), "it has no manifest");
        assertRefused(edited(lines -> lines.subList(2001, lines.size() - 1).clear()), "does not match its manifest");
        assertRefused(edited(lines -> lines.add(lines.size() - 1, lines.get(3))), "does not match its manifest");
    }

    @Test
    void shouldRefuseASealedRecordThatIsNotBase64() throws IOException {
        assertRefused(
                edited(lines -> {
                    lines.subList(1, lines.size()).clear();
                    lines.add("{\"partition\":0,\"offset\":7,\"key\":\"*\",\"base64\":true}");
                    MessageDigest digest = Provenance.newDigest();
                    lines.forEach(line -> digest.update((line + "\n").getBytes(UTF_8)));
                    lines.add("{\"seal\":\"" + Provenance.hex(digest) + "\"}");
                }),
                "not the Base64 that it claims to be, at offset 7");
    }

    @Test
    void shouldRefuseALineBeyondTheLimitWithoutReadingItAll() throws IOException {
        assertRefused(
                edited(lines -> lines.set(7, "x".repeat(ArchiveLines.MOST_BYTES + 1))),
                "a.gz: line 8 is beyond the limit of 16 MiB");
    }

    @Test
    void shouldVouchForABlockThatIsTooLargeToHold() throws IOException {
        IntStream.range(0, 80).forEach(i -> bench.sendRaw(null, ("junk" + " ".repeat(250_000)).getBytes(UTF_8)));
        archive = archiveOf(bench);
        var read = new ArrayList<Tail.Entry>();

        open(archive).read(read::add, partition -> true);
        assertThat(read).hasSameSizeAs(bench.log);

        read.clear();
        byte[] altered = edited(
                lines -> lines.set(lines.size() - 3, lines.get(lines.size() - 3).replace("junk", "JUNK")));
        assertThatThrownBy(() -> open(altered).read(read::add, partition -> true))
                .hasMessageContaining("was altered");
        assertThat(read).hasSizeLessThan(2000);
    }

    private byte[] edited(Consumer<List<String>> edit) throws IOException {
        var lines =
                new ArrayList<>(new String(new GZIPInputStream(new ByteArrayInputStream(archive)).readAllBytes(), UTF_8)
                        .lines()
                        .toList());
        edit.accept(lines);
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write((String.join("\n", lines) + "\n").getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static void assertRefused(byte[] bytes, String message) {
        assertThatThrownBy(() -> open(bytes).read(entry -> {}, partition -> false))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    public static byte[] archiveOf(Bench bench) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ArchiveWriter(bytes, 1, Map.of())) {
            bench.log.forEach(out::add);
            out.finish();
        }
        return bytes.toByteArray();
    }
}
