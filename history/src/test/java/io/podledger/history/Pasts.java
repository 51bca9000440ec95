package io.podledger.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.history.past.Basis;
import io.podledger.history.past.Past;
import io.podledger.history.report.Report;
import io.podledger.history.report.ReportQueries;
import io.podledger.history.table.HistoryRecords;
import io.podledger.history.table.HistoryTables;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens the past of a bench, as a server that followed its topics would. Only the last few stay open. */
public final class Pasts {
    private static final Deque<AutoCloseable> QUESTIONS = new ArrayDeque<>();
    private static final Deque<AutoCloseable> FILES = new ArrayDeque<>();
    private static final Map<Bench, Followed> FOLLOWED = new HashMap<>();

    static {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> List.of(QUESTIONS, FILES).forEach(open -> closeAllBut(open, 0))));
    }

    private static final class Followed implements History, AutoCloseable {
        private final HistoryTables tables = HistoryTables.temporary(1);
        private final Bench bench;
        private int read;

        Followed(Bench bench) {
            this.bench = bench;
        }

        @Override
        public HistoryTables tables() {
            for (Bench.Published record : bench.published.subList(read, bench.published.size())) {
                byte[] value = record.value() == null ? null : Json.write(record.value());
                if (record.topic() == Topic.SPANS || record.topic() == Topic.COMPLETIONS) {
                    tables.add(0, record.key(), HistoryRecords.decode(record.topic(), record.key(), value));
                }
            }
            read = bench.published.size();
            tables.flush();
            assertThat(tables.expire()).isTrue();
            return tables;
        }

        @Override
        public void close() {
            FOLLOWED.remove(bench);
            tables.close();
        }
    }

    private Pasts() {}

    public static History historyOf(Bench bench) {
        if (!FOLLOWED.containsKey(bench)) {
            FOLLOWED.put(bench, closedLater(new Followed(bench)));
        }
        return FOLLOWED.get(bench);
    }

    public static Past of(Bench bench) {
        return of(bench.router(), historyOf(bench));
    }

    public static Past of(QueryRouter router, History history) {
        closeAllBut(QUESTIONS, 8);
        var past = new Past(router, history);
        QUESTIONS.add(past);
        return past;
    }

    public static <T extends AutoCloseable> T closedLater(T file) {
        closeAllBut(FILES, 4);
        FILES.add(file);
        return file;
    }

    public static Report report(Bench bench, Report.GroupBy groupBy, Basis basis) {
        return ReportQueries.report(of(bench), request(Bench.START, null, groupBy, basis));
    }

    public static Report.Request request(Instant since, Instant until, Report.GroupBy groupBy, Basis basis) {
        return new Report.Request(
                null,
                null,
                since,
                until,
                null,
                ZoneOffset.UTC,
                groupBy,
                basis,
                List.of(),
                null,
                false,
                null,
                null,
                false,
                List.of(),
                Map.of(),
                null);
    }

    private static void closeAllBut(Deque<AutoCloseable> open, int kept) {
        try {
            while (open.size() > kept) {
                open.remove().close();
            }
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
