package io.podledger.aggregate.billing;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.NodeClasses;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What an amount costs an hour, on the cheapest and on the dearest class of node that has what it asks for.
 *
 * @param unpriced the resources that this leaves out
 */
public record HourlyCost(
        String least,
        String most,
        String currency,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> unpriced) {
    /** The shapes are by class. With none that could hold it, every class that the prices name counts. */
    public static HourlyCost of(Amount amount, Prices prices, Instant now, Map<String, Amount> shapes) {
        var tariff = new Tariff(prices, now, shapes);
        Amount compute = amount.only(key -> Billable.isCompute(key) && key.startsWith("requests."));
        List<Cost> onNodes = shapes.entrySet().stream()
                .filter(shape -> compute.asMap().keySet().stream()
                        .allMatch(key -> shape.getValue().get(key).signum() > 0))
                .map(shape -> tariff.hourlyCostOf(amount, shape.getKey()))
                .toList();
        List<Cost> all = !onNodes.isEmpty()
                ? onNodes
                : Stream.concat(
                                Stream.of(Map.<String, String>of()),
                                prices.rates().stream().map(Prices.Rate::node))
                        .distinct()
                        .map(labels ->
                                tariff.hourlyCostOf(amount, NodeClasses.of(labels, List.copyOf(labels.keySet()))))
                        .toList();
        int fewest = all.stream().mapToInt(cost -> cost.unpriced().size()).min().orElseThrow();
        List<Cost> known = all.stream()
                .filter(cost -> cost.unpriced().size() == fewest)
                .sorted(Comparator.comparing(Cost::total))
                .toList();
        return new HourlyCost(
                known.get(0).text(),
                known.get(known.size() - 1).text(),
                prices.currency(),
                List.copyOf(known.get(0).unpricedHours().keySet()));
    }
}
