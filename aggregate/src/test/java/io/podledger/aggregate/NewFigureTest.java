package io.podledger.aggregate;

import static io.podledger.aggregate.Kube.pod;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Adds a figure that podledger lacks, the most that each application has held at once, as one projection. */
class NewFigureTest {
    @Stored("held most")
    record Peak(Amount held, Amount most) {}

    private static final class Peaks implements Projection {
        static Range<Peak> of(NamespaceKey namespace) {
            return new Range<>("K/" + namespace + "/", Peak.class);
        }

        @Override
        public void apply(NamespaceState state, NamespaceEntry before, List<Delta> deltas) {
            Commit commit = state.cluster.commit;
            for (Delta delta : deltas) {
                if (delta instanceof Delta.Change change) {
                    Key<Peak> key = of(state.name).key(change.application().name());
                    Peak was = requireNonNullElse(commit.get(key), new Peak(Amount.NONE, Amount.NONE));
                    Amount held = was.held.plus(change.figures().held());
                    commit.put(key, new Peak(held, was.most.max(held)));
                }
            }
        }
    }

    @Test
    void shouldKeepAFigureThroughRestartsWithNoChangeToTheEngine() {
        var source = new Bench().start(Kube.namespace("ns"));
        source.put(
                        pod("a", 1).ofSpark("ads"),
                        pod("b", 2).ofSpark("ads"),
                        pod("c", 8).ofSpark("search"))
                .delete(pod("b", 2))
                .put(pod("d", 1).ofSpark("ads"));
        var store = new MemoryStore();

        source.log.forEach(entry -> {
            var engine =
                    new Engine(store, Shard.ONLY, LedgerConfig.DEFAULT, Outputs.NOWHERE, () -> 0, List.of(new Peaks()));
            engine.apply(entry.key(), entry.value(), entry.offset());
            engine.commit();
        });

        assertThat(store.rows(Peaks.of(Bench.NS)))
                .extracting(row -> row.name() + " " + row.value().most.get(Amount.CPU))
                .containsExactly("ads 3000", "search 8000");
    }
}
