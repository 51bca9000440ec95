package io.podledger.aggregate.replay;

import java.util.function.IntPredicate;
import io.podledger.aggregate.streams.Tail;
import io.podledger.model.internal.kind.Kinds;
import java.util.List;
import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.ledger.Balance;
import io.podledger.aggregate.ledger.Keeping;
import io.podledger.aggregate.query.Books;
import io.podledger.aggregate.query.PastQueries;
import io.podledger.aggregate.query.Report;
import io.podledger.aggregate.query.ReportQueries;
import io.podledger.aggregate.replay.LiveTopics.Place;
import io.podledger.model.Amount;
import io.podledger.model.Topic;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

public final class Logs {
private Logs() {}

/** The events that a bench has sent so far, from an offset on. */
    public static EventLog of(Bench bench, int offset) {
        List<Tail.Entry> kept = List.copyOf(bench.log.subList(offset, bench.log.size()));
        return new EventLog() {
            @Override
            public int partitions() {
                return 1;
            }

            @Override
            public void read(Consumer<Tail.Entry> each, IntPredicate wanted) {
                kept.forEach(each);
            }
        };
    }}
