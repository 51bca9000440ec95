package io.podledger.aggregate;

import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.MemoryStore;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Shard;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.StoreHeader;
import io.podledger.aggregate.sync.LedgerConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EngineTest {
    private final MemoryStore memory = new MemoryStore();
    private final List<String> reads = new ArrayList<>();
    private final List<String> writes = new ArrayList<>();
    private final Bench source = new Bench().start(Kube.namespace("ns")).beat();
    private int applied;

    private final Store store = new Store() {
        @Override
        public <T> T get(Key<T> key) {
            reads.add(key.text());
            return memory.get(key);
        }

        @Override
        public <T> Cursor<T> scan(Range<T> range, String after) {
            return memory.scan(range, after);
        }

        @Override
        public void putEncoded(Key<?> key, byte[] value) {
            writes.add(key.text());
            memory.putEncoded(key, value);
        }
    };

    @Test
    void shouldWriteAKeyOnceForACommitAndNotAtAllIfItCameAndWent() {
        Engine engine = engine(Engine.CACHE_BYTES);
        catchUp(engine);
        source.put(
                        pod("a", 1).ofSpark("job"),
                        pod("a", 2).ofSpark("job"),
                        pod("b", 4).ofSpark("job"))
                .delete(pod("b", 4));

        catchUp(engine);

        assertThat(writes)
                .doesNotHaveDuplicates()
                .contains("o/c/Pod/ns/a", "n/c/ns")
                .doesNotContain("o/c/Pod/ns/b");
    }

    @Test
    void shouldReadNothingForANamespaceThatItHoldsAndHoldNothingBeyondItsBudget() {
        Engine roomy = engine(Engine.CACHE_BYTES);
        source.put(pod("a", 1).ofSpark("job"));
        catchUp(roomy);
        source.put(pod("a", 2).ofSpark("job"));
        catchUp(roomy);
        assertThat(reads)
                .as("but for the span that it ends")
                .containsExactly("S/c/ns/job/SparkApplication.sparkoperator.k8s.io/pod/a.");

        Engine cramped = engine(0);
        source.put(pod("a", 3).ofSpark("job"));
        catchUp(cramped);
        source.put(pod("a", 4).ofSpark("job"));
        catchUp(cramped);
        assertThat(reads).contains("n/c/ns", "o/c/Pod/ns/a");
    }

    @Test
    void shouldRecordItsRulesAndRefuseAStoreOfANewerSchema() {
        catchUp(engine(0));
        assertThat(memory.get(StoreKeys.header()).rules()).containsExactly(StoreHeader.RULES);

        memory.put(StoreKeys.header(), new StoreHeader(99, List.of(99), 0, 0, Map.of()));
        source.beat();
        assertThatThrownBy(() -> catchUp(engine(0))).hasMessageContainingAll("schema 99", "upgrade");
    }

    private Engine engine(long cacheBytes) {
        return new Engine(store, Shard.ONLY, LedgerConfig.DEFAULT, Outputs.NOWHERE, () -> cacheBytes);
    }

    private void catchUp(Engine engine) {
        reads.clear();
        writes.clear();
        source.log
                .subList(applied, source.log.size())
                .forEach(entry -> engine.apply(entry.key(), entry.value(), entry.offset()));
        applied = source.log.size();
        engine.commit();
    }
}
