package io.podledger.aggregate.streams;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** Gives all of a process's stores one budget of memory, outside the heap, however many partitions it has. */
public final class StoreTuning implements RocksDBConfigSetter {
    static final String BYTES_CONFIG = "podledger.store.memory.bytes";

    private static final int SHARD_BITS = 2;

    private record Budget(org.rocksdb.Cache cache, WriteBufferManager buffers) {}

    /** Never closed: Streams makes a setter for each store, and they come and go. */
    private static final Map<Long, Budget> BUDGETS = new ConcurrentHashMap<>();

    @Override
    public void setConfig(String store, Options options, Map<String, Object> config) {
        long bytes = (Long) requireNonNull(config.get(BYTES_CONFIG));
        Budget budget = BUDGETS.computeIfAbsent(bytes, total -> {
            var cache = new LRUCache(total, SHARD_BITS, false, 0.3);
            return new Budget(cache, new WriteBufferManager(total / 2, cache));
        });
        var table = (BlockBasedTableConfig) options.tableFormatConfig();
        // In one piece, a large file's index outgrows its shard of the cache, and is then read again for every key.
        table.setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setPinTopLevelIndexAndFilter(true);
        options.setTableFormatConfig(table.setBlockCache(budget.cache)
                .setCacheIndexAndFilterBlocks(true)
                .setCacheIndexAndFilterBlocksWithHighPriority(true)
                .setPinL0FilterAndIndexBlocksInCache(true));
        options.setWriteBufferManager(budget.buffers);
        // Every new pod is first looked for, and a filter says at once that the memtable lacks it.
        options.setMemtableWholeKeyFiltering(true).setMemtablePrefixBloomSizeRatio(0.02);
        // Streams turns compression off, and neighbouring entries here are nearly alike.
        options.setCompressionType(org.rocksdb.CompressionType.LZ4_COMPRESSION);
    }

    @Override
    public void close(String store, Options options) {}
}
