package io.podledger.history.table;

import io.podledger.model.span.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** The spans that wait for the next flush. They wait in a temporary table: on the heap, so many would keep the collector busy. */
final class IncomingSpans {

    /** One of DuckDB's vectors. */
    private static final int MOST_ON_THE_HEAP = 2048;

    private final Session session;
    private final boolean withOffsets;
    private final List<SpanTable.Change> recent = new ArrayList<>();
    private LongSummaryStatistics starts = new LongSummaryStatistics();
    private long arrivals;

    IncomingSpans(Session session, boolean withOffsets) {
        this.session = session;
        this.withOffsets = withOffsets;
        SpanTable.createIncoming(session);
    }

    /** It cannot fail, so no commit is ever half added. */
    void add(String id, int partition, @Nullable Span span) {
        recent.add(new SpanTable.Change(id, partition, span, arrivals++));
        starts.accept(SpanTable.sinceOf(id));
    }

    long size() {
        return starts.getCount();
    }

    void stageIfMany() {
        if (recent.size() >= MOST_ON_THE_HEAP) {
            stage();
        }
    }

    /** Outside a transaction, which might be rolled back. */
    void stage() {
        if (!recent.isEmpty()) {
            session.inTransaction(() -> SpanTable.stage(session, recent, withOffsets));
            recent.clear();
        }
    }

    /** Within the flush's transaction, after {@link #stage}. */
    void merge() {
        if (size() > 0) {
            SpanTable.merge(session, starts.getMin(), starts.getMax());
        }
    }

    /** That transaction has been committed. */
    void merged() {
        starts = new LongSummaryStatistics();
    }
}
