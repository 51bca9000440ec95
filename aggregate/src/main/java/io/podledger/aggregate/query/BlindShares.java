package io.podledger.aggregate.query;

import io.podledger.model.Amount;
import io.podledger.model.internal.Shares;
import java.math.BigDecimal;
import java.util.List;

/** How much of a report's rows was blind: the larger of the share of their figures and the share of their time. */
final class BlindShares {
    private BlindShares() {}

    /** By the resource of which the most was. */
    static BigDecimal ofFigures(Amount blind, Amount all) {
        return blind.asMap().entrySet().stream()
                .map(part -> Shares.of(part.getValue(), all.get(part.getKey())))
                .reduce(BigDecimal.ZERO, BigDecimal::max);
    }

    /** The blind spans do not overlap. */
    static BigDecimal ofTime(List<Span> blind, Span all) {
        return Shares.of(
                within(blind, all).stream().mapToLong(BlindShares::millis).sum(), millis(all));
    }

    static List<Span> within(List<Span> blind, Span span) {
        return blind.isEmpty()
                ? blind
                : blind.stream()
                        .map(span::within)
                        .filter(part -> !part.isEmpty())
                        .toList();
    }

    private static long millis(Span span) {
        return span.until().toEpochMilli() - span.since().toEpochMilli();
    }
}
