package io.podledger.aggregate.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.LongRun;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class CommitTest {

    private static final Range<String> ONE = new Range<>("x/one/", String.class);
    private static final Range<String> NEIGHBOUR = new Range<>("x/one-more/", String.class);

    private final MemoryStore store = new MemoryStore();
    private final Commit commit = new Commit(store, Outputs.NOWHERE);

    @Test
    void shouldScanAsASortedMapWouldWhateverHasBeenWritten() {
        var model = new TreeMap<String, String>();
        LongRun.seeds(2000).mapToObj(Random::new).forEach(random -> {
            String name = "k" + random.nextInt(21);
            String value = "v" + random.nextInt();
            switch (random.nextInt(11)) {
                case 0 -> commit.write();
                case 1 -> commit.put(NEIGHBOUR.key(name), value);
                case 2, 3, 4, 5 -> {
                    commit.delete(ONE.key(name));
                    model.remove(name);
                }
                default -> {
                    commit.put(ONE.key(name), value);
                    model.put(name, value);
                }
            }
            String after = random.nextBoolean() ? null : "k" + random.nextInt(21);
            int limit = 1 + random.nextInt(21);

            assertThat(commit.rows(ONE, after, limit))
                    .isEqualTo((after == null ? model : model.tailMap(after, false))
                            .entrySet().stream()
                                    .limit(limit)
                                    .map(entry -> new Row<>(entry.getKey(), entry.getValue()))
                                    .toList());
        });
    }

    @Test
    void shouldWriteNothingForAScan() {
        commit.insert(ONE.key("brief"), "v");

        assertThat(commit.rows(ONE)).isEqualTo(List.of(new Row<>("brief", "v")));
        assertThat(store.entries()).isEmpty();
    }
}
