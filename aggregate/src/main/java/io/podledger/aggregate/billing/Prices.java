package io.podledger.aggregate.billing;

import io.podledger.model.Json;
import io.podledger.model.facts.NodeClasses;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For each resource, the first entry that matches and names it gives the rate.
 *
 * @param zone of days and months, where a question names none
 */
public record Prices(
        String currency, List<Rate> rates, @Nullable ZoneId zone) {
    /**
     * One entry.
     *
     * @param node labels that a node's class must have
     * @param hourly by resource: for a core, a GiB or a unit
     * @param ofANode the price of an hour of a whole one
     */
    public record Rate(
            @Nullable Instant from,
            @Nullable Instant until,
            Map<String, String> node,
            @Nullable String storageClass,
            Map<String, BigDecimal> hourly,
            @Nullable BigDecimal ofANode) {
        boolean holdsAt(Instant time) {
            return (from == null || !time.isBefore(from)) && (until == null || time.isBefore(until));
        }

        boolean fits(@Nullable String nodeClass) {
            return node.entrySet().stream()
                    .allMatch(
                            label -> nodeClass != null && NodeClasses.has(nodeClass, label.getKey(), label.getValue()));
        }
    }

    /** The instants at which a rate begins or ends. */
    public NavigableSet<Instant> changes() {
        return rates.stream()
                .flatMap(rate -> Stream.of(rate.from, rate.until))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether the class has a price as a whole at any time. */
    public boolean pricesWhole(String nodeClass) {
        return rates.stream().anyMatch(rate -> rate.ofANode != null && rate.fits(nodeClass));
    }

    public boolean namesNodes() {
        return rates.stream().anyMatch(rate -> !rate.node.isEmpty() || rate.ofANode != null);
    }

    /** Of what the file says, and not of how it was saved. */
    public String digest() {
        return Json.digest(this);
    }
}
