package io.podledger.model.output;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.facts.Requirement;
import io.podledger.model.quota.Headroom;
import io.podledger.model.quota.QuotaUse;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * One ResourceQuota, as it is published with its namespace.
 *
 * @param tightest its resources, the one with the smallest share free first
 * @param used its {@code status.used}
 * @param held our own sum over the objects in its scopes
 * @param drift used less held, for the keys that are counted
 * @param pending what accepted applications have yet to create
 * @param free hard, less the larger of used and held, less pending
 * @param counted the keys beside those of pods for which held and drift are known
 */
public record QuotaRecord(
        String name,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Requirement> scopes,
        List<String> tightest,
        Map<String, BigInteger> hard,
        Amount used,
        Amount held,
        Amount drift,
        Amount pending,
        Map<String, BigInteger> free,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> counted) {

    /** The tightest quota first. */
    public static List<QuotaRecord> of(Map<String, QuotaFacts> quotas, QuotaUse use) {
        return of(quotas, use, List.of());
    }

    public static List<QuotaRecord> of(Map<String, QuotaFacts> quotas, QuotaUse use, List<String> counted) {
        return of(quotas, (name, quota) -> Headroom.of(quota, use), counted);
    }

    public static List<QuotaRecord> of(
            Map<String, QuotaFacts> quotas,
            BiFunction<String, QuotaFacts, List<Headroom>> headroom,
            List<String> counted) {
        record Quota(String name, QuotaFacts facts, List<Headroom> lines) {}
        return quotas.entrySet().stream()
                .map(quota ->
                        new Quota(quota.getKey(), quota.getValue(), headroom.apply(quota.getKey(), quota.getValue())))
                .sorted(Comparator.comparingDouble((Quota quota) ->
                                quota.lines.isEmpty() ? 1 : quota.lines.get(0).shareFreeAfter(BigInteger.ZERO))
                        .thenComparing(Quota::name))
                .map(quota -> new QuotaRecord(
                        quota.name,
                        quota.facts.scopes(),
                        quota.lines.stream().map(Headroom::key).toList(),
                        column(quota.lines, Headroom::hard, RoundingMode.CEILING),
                        amount(quota.lines, Headroom::used),
                        amount(quota.lines, Headroom::held),
                        amount(quota.lines, line -> line.drift(counted)),
                        amount(quota.lines, Headroom::pending),
                        column(quota.lines, Headroom::free, RoundingMode.FLOOR),
                        counted.stream().filter(quota.facts.hard()::containsKey).toList()))
                .toList();
    }

    /** The share of the tightest resource of any quota that is taken. It is above 1 where that is overdrawn. */
    public static OptionalDouble pressure(Map<String, QuotaFacts> quotas, QuotaUse use) {
        return quotas.values().stream()
                .flatMap(quota -> Headroom.of(quota, use).stream())
                .mapToDouble(line -> 1 - line.shareFreeAfter(BigInteger.ZERO))
                .max();
    }

    private static Amount amount(List<Headroom> lines, Function<Headroom, BigInteger> figure) {
        var byKey = new HashMap<String, BigInteger>();
        lines.forEach(line -> byKey.put(line.key(), Headroom.whole(figure.apply(line), RoundingMode.UP)));
        return Amount.of(byKey);
    }

    private static Map<String, BigInteger> column(
            List<Headroom> lines, Function<Headroom, BigInteger> figure, RoundingMode rounding) {
        var column = new TreeMap<String, BigInteger>();
        lines.forEach(line -> column.put(line.key(), Headroom.whole(figure.apply(line), rounding)));
        return column;
    }
}
