package io.podledger.history.parquet;

import static io.podledger.aggregate.Bench.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.history.Pasts;
import io.podledger.history.past.Past;
import io.podledger.history.table.Sql;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetDaysTest {
    private static final LocalDate DAY = LocalDate.parse("2026-03-01");
    private static final Source OTHER =
            new Source("b", Source.Origin.KUBERNETES, "uid-2", 1, null, "team", List.of(), List.of(), null, true);

    private final Bench bench = new Bench().start();

    @TempDir
    Path folder;

    @Test
    void shouldSayOfEachTimeWhetherItWasObservedTakenFromKubernetesOrGuessed() throws IOException {
        Kube lost = asking("lost", "{memory: 1Ki}");
        bench.put(lost).live(10).after(100);
        bench.start(asking("found", "{memory: 2Ki}").created(40).placed(50)).live(10);

        assertThat(
                        rows(
                                "concat_ws(' ', name, memory, since_by, epoch_ms(placed_at) - epoch_ms(since), placed_at_by, until_by)"))
                .containsExactlyInAnyOrder(
                        "lost 1024 observed observed guessed", "found 2048 kubernetes 10000 kubernetes observed");
    }

    @Test
    void shouldLetAnAbsurdAmountSpoilNeitherTheFileNorASum() throws IOException {
        Kube many = Kube.spark("many", 10_000_000).text("/spec/executor/coreRequest", "1e29");
        bench.put(many, asking("p", "{cpu: 1e29, memory: 7Ei}"), asking("q", "{cpu: 1m}"))
                .live(1200);

        assertThat(rows("sum(millicpu * (epoch_ms(until) - epoch_ms(since)))")).containsExactly("1200000");
        assertThat(rows("concat_ws(' ', name, resources['requests.millicpu'], resources['requests.memory'])"))
                .anyMatch(row -> row.matches("many \\d+"))
                .contains("p " + (7L << 60), "q 1");
    }

    @Test
    void shouldChangeTheDigestOfOnlyTheDayThatWasCorrected() {
        bench.put(Kube.pod("steady", 1))
                .live(10)
                .after(86_400)
                .beat()
                .after(86_400)
                .beat();
        List<String> before = digests();
        assertThat(digests()).hasSize(3).isEqualTo(before);

        bench.after(100).start(Kube.pod("steady", 1), Kube.pod("late", 1)).live(10);

        assertThat(digests()).startsWith(before.get(0), before.get(1)).doesNotContain(before.get(2));
        assertThat(new ParquetDays(Pasts.of(bench)).digestOf(ParquetDays.Table.SPANS, DAY))
                .isEqualTo(before.get(0));
    }

    @Test
    void shouldNameTheClustersThatItLacksOrThatEndEarly() {
        bench.send(new Event.SyncStart("silent", 1, bench.now, OTHER, GroupKind.POD, 1, null))
                .send(new Event.SyncEnd("silent", 1, bench.now, OTHER, GroupKind.POD, 1, 0))
                .send(new Event.Heartbeat("silent", 1, bench.now, OTHER, Map.of(GroupKind.POD, KindStatus.LIVE), null))
                .live(600)
                .send(new Event.Heartbeat(
                        "new",
                        1,
                        bench.now,
                        OTHER,
                        Map.of(GroupKind.POD, KindStatus.stale(KindStatus.Reason.FORBIDDEN, null)),
                        null));

        assertThat(new ParquetDays(Pasts.of(bench)).index(null, null).notes())
                .containsExactly(
                        "cluster new has not finished its first sync, and has no records yet",
                        "cluster silent is known only up to " + START);
        assertThat(new ParquetDays(Pasts.of(bench.after(600))).index(null, null).notes())
                .as("all have fallen silent")
                .contains("cluster c is known only up to " + START.plusSeconds(600));
    }

    private List<String> digests() {
        return new ParquetDays(Pasts.of(bench))
                .index(null, null).items().stream().map(ParquetDays.Day::digest).toList();
    }

    private List<String> rows(String column) throws IOException {
        Past past = Pasts.of(bench);
        Path file = folder.resolve("day.parquet");
        try (OutputStream out = Files.newOutputStream(file)) {
            new ParquetDays(past).write(ParquetDays.Table.SPANS, DAY, out);
        }
        return past.session()
                .list(
                        Sql.of("SELECT ? FROM read_parquet(?)", Sql.of(column), file.toString()),
                        row -> row.getString(1));
    }

    private static Kube asking(String name, String requests) {
        return Kube.pod(name, 0).set("/spec/containers", "[{name: c, resources: {requests: " + requests + "}}]");
    }
}
