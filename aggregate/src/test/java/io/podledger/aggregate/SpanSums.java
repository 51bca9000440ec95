package io.podledger.aggregate;

import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.EventCodec;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Adds up the published spans as a consumer of the topic would, with no help from the product. */
public record SpanSums(Bench bench, Instant since) {
    public enum By {
        NAMESPACE,
        APPLICATION,
        TREE,
        PARENT,
        TEAM
    }

    public SpanSums(Bench bench) {
        this(bench, Bench.START);
    }

    /** The last record of each id, cut to the time that is asked about. */
    public List<Span> spans() {
        var spans = new TreeMap<String, Span>();
        for (Bench.Published record : bench.published.stream()
                .filter(one -> one.topic() == Topic.SPANS)
                .toList()) {
            if (!ControlRecord.isKeyOfOne(record.key())) {
                spans.compute(
                        record.key(),
                        (id, old) -> record.value() == null
                                ? null
                                : EventCodec.decodePlain(Json.write(record.value()), Span.class));
            } else if (record.key().contains("//reopened/")) {
                Instant at = Instant.parse(record.value().get("at").asText());
                spans.replaceAll((id, span) -> span.isOpen()
                                && span.since().isBefore(at)
                                && span.namespace()
                                        .equals(record.value().get("namespace").asText())
                        ? span.before(at)
                        : span);
            }
        }
        return spans.values().stream()
                .map(span -> span.from(since).before(bench.now))
                .filter(span -> span.since().isBefore(span.until()))
                .toList();
    }

    /** Core-seconds by name. */
    public Map<String, Long> held(By by) {
        return inCoreSeconds(milliseconds(by, Span.Type::holds));
    }

    public Map<String, Long> committed(By by) {
        return inCoreSeconds(milliseconds(by, type -> type.holds() || type == Span.Type.UNSTARTED));
    }

    public Map<String, Amount> milliseconds(By by, Predicate<Span.Type> types) {
        return spans().stream()
                .filter(span -> types.test(span.type()))
                .collect(Collectors.toMap(
                        span -> nameOf(span, by),
                        span -> span.amount()
                                .times(Duration.between(span.since(), span.until())
                                        .toMillis()),
                        Amount::plus));
    }

    private static Map<String, Long> inCoreSeconds(Map<String, Amount> sums) {
        return sums.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, sum -> sum.getValue().get(Amount.CPU).longValueExact() / 1_000_000));
    }

    private static String nameOf(Span span, By by) {
        return String.valueOf(
                switch (by) {
                    case NAMESPACE -> span.namespace();
                    case APPLICATION -> span.application().name();
                    case TREE ->
                        span.lineage()
                                .get(span.lineage().size() - 1)
                                .application()
                                .name();
                    case PARENT -> span.parent() == null ? null : span.parent().name();
                    case TEAM -> span.team();
                });
    }
}
