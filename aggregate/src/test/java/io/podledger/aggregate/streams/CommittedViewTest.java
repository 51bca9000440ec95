package io.podledger.aggregate.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.entry.ProgressEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CommittedViewTest {
    private static final Key<ProgressEntry> KEY = StoreKeys.progress("c");

    private final List<String> lookUps = new ArrayList<>();

    /** A store whose writer, and other readers, take their steps also in the middle of a read. */
    private static final class Interleaving {
        private final Random random;
        private final CommittedView view;
        private final Map<String, ProgressEntry> uncommitted = new HashMap<>();
        private final List<Map<String, ProgressEntry>> commits = new ArrayList<>(List.of(new HashMap<>()));
        private boolean untold;

        Interleaving(int seed) {
            random = new Random(seed);
            view = new CommittedView(() -> seed % 2 == 0 ? 300 : 1 << 20);
        }

        void step(int depth) {
            Key<ProgressEntry> key = StoreKeys.progress("c" + random.nextInt(2));
            switch (random.nextInt(depth < 3 ? 4 : 2)) {
                case 0 -> write(key, random.nextInt(4) == 0 ? null : tally(random.nextInt(2)));
                case 1 -> commit();
                default -> read(key, depth);
            }
        }

        private void write(Key<ProgressEntry> key, ProgressEntry value) {
            if (untold) {
                view.committed();
                untold = false;
            }
            view.written(key, encoded(value));
            uncommitted.put(key.text(), value);
        }

        private void commit() {
            var next = new HashMap<>(commits.get(commits.size() - 1));
            next.putAll(uncommitted);
            commits.add(next);
            uncommitted.clear();
            untold = true;
        }

        private void read(Key<ProgressEntry> key, int depth) {
            int began = commits.size() - 1;
            ProgressEntry answer = view.get(key, text -> {
                IntStream.range(0, random.nextInt(3)).forEach(i -> step(depth + 1));
                ProgressEntry stored = commits.get(commits.size() - 1).get(text);
                IntStream.range(0, random.nextInt(4)).forEach(i -> step(depth + 1));
                return encoded(stored);
            });
            assertThat(commits.subList(began, commits.size()))
                    .map(commit -> commit.get(key.text()))
                    .contains(answer);
        }
    }

    @Test
    void shouldAnswerOnlyWhatTheStoreHadCommittedDuringTheRead() {
        for (int seed = 0; seed < 40; seed++) {
            var run = new Interleaving(seed);
            IntStream.range(0, 300).forEach(i -> run.step(0));
        }
    }

    @Test
    void shouldRememberThatThereIsNoEntry() {
        var view = new CommittedView(() -> 1 << 20);

        assertThat(read(view, KEY, null)).isNull();
        assertThat(read(view, KEY, null)).isNull();
        assertThat(lookUps).hasSize(1);
    }

    @Test
    void shouldTakeUpACommitThatItHasNotBeenToldOf() {
        var view = new CommittedView(() -> 1 << 20);
        view.written(KEY, encoded(tally(2)));

        assertThat(read(view, KEY, tally(1))).isEqualTo(tally(1));
        assertThat(read(view, KEY, tally(2))).isEqualTo(tally(2));
        assertThat(read(view, KEY, tally(2))).isEqualTo(tally(2));
        assertThat(lookUps).hasSize(2);
    }

    @Test
    void shouldForgetWhatIsOverItsBudget() {
        var view = new CommittedView(() -> 10_000);
        read(view, KEY, null);
        IntStream.range(0, 100).forEach(i -> read(view, StoreKeys.progress("other" + i), null));
        read(view, KEY, null);
        read(view, KEY, null);

        assertThat(lookUps).filteredOn(KEY.text()::equals).hasSize(2);
    }

    @Test
    void shouldNotTakeAFailedReadForNoEntry() {
        var view = new CommittedView(() -> 1 << 20);

        assertThatThrownBy(() -> view.get(KEY, text -> {
                    throw new IllegalStateException("moving");
                }))
                .hasMessage("moving");
        assertThat(read(view, KEY, tally(1))).isEqualTo(tally(1));
    }

    private ProgressEntry read(CommittedView view, Key<ProgressEntry> key, ProgressEntry stored) {
        return view.get(key, text -> {
            lookUps.add(text);
            return encoded(stored);
        });
    }

    private static byte[] encoded(ProgressEntry value) {
        return value == null ? null : Codec.encode(value, ProgressEntry.class);
    }

    private static ProgressEntry tally(long offset) {
        return new ProgressEntry(
                Instant.EPOCH, offset, null, Instant.EPOCH, Map.of(), Map.of(), Map.of(), 0, 0, 0, null);
    }
}
