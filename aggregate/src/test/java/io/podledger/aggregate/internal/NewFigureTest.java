package io.podledger.aggregate.internal;

import io.podledger.model.Stored;
import static io.podledger.aggregate.Kube.pod;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.internal.books.ClusterBook;
import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.commit.Commit;
import io.podledger.aggregate.internal.projection.Projection;
import io.podledger.aggregate.ledger.Keeping;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.Outputs;
import io.podledger.aggregate.ledger.Shard;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Range;
import io.podledger.model.Amount;
import io.podledger.model.NamespaceKey;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Adds a figure that podledger lacks, the most that each team has held at once, as one projection. */
class NewFigureTest {
    @Stored("held most") record Peak(Amount held, Amount most) {}

    private static final class Peaks implements Projection {
        static Range<Peak> of(NamespaceKey namespace) {
            return new Range<>("K/" + namespace + "/", Peak.class);
        }

        

        @Override
        public void post(NamespaceBook book, NamespaceEntry before, List<Posting> postings) {
            Commit commit = book.cluster.commit; for (Posting posting : postings) {
                if (posting instanceof Posting.Change change) {
                    Key<Peak> key = of(book.name).key(change.team().name());
                    Peak was = requireNonNullElse(commit.get(key), new Peak(Amount.NONE, Amount.NONE));
                    Amount held = was.held.plus(change.figures().held());
                    commit.put(key, new Peak(held, was.most.max(held)));
                }
            }
        }
    }

    @Test
    void shouldKeepAFigureThroughRestartsWithNoChangeToTheEngine() {
        var source = new Bench().start(Kube.namespace("ns").label("team", "ads"));
        source.put(pod("a", 1), pod("b", 2), pod("c", 8).label("team", "search"))
                .delete(pod("b", 2))
                .put(pod("d", 1));
        var store = new MemoryStore();
        

        source.log.forEach(entry -> {
            var engine = new Engine(store, Shard.ONLY, Keeping.DEFAULT, Outputs.NOWHERE, () -> 0, List.of(new Peaks()));
            engine.apply(entry.key(), entry.value(), entry.offset());
            engine.commit();
        });

        assertThat(store.rows(Peaks.of(Bench.NS)))
                .extracting(row -> row.name() + " " + row.value().most.get(Amount.CPU))
                .containsExactly("ads 3000", "search 8000");
    }
}
