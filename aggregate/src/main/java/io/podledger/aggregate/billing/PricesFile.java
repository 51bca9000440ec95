package io.podledger.aggregate.billing;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.reader.Field;
import io.podledger.model.Instants;
import io.podledger.model.Json;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checks the content of a {@code --prices} file. Each mistake is a ProblemException that says what to correct. */
public final class PricesFile {
    private static final int MOST_RATES = 20_000;
    private static final Set<String> CONDITIONS = Set.of("from", "until", "node", "storageClass", "hourly");
    private static final String RESOURCES =
            "cpu|memory|storage|ephemeral-storage|hugepages-\\w+|(?!requests\\.|limits\\.)[a-z0-9.-]+/[\\w.-]+";

    private PricesFile() {}

    public static Prices read(Field document) {
        document.only("currency", "zone", "rates");
        String currency = document.get("currency").matching("[A-Za-z]{3}", "a currency's code, such as EUR");
        List<Field> rates = document.get("rates").require().atMost(MOST_RATES);
        if (rates.isEmpty()) {
            throw document.get("rates").problem("is empty: give at least one entry, such as `- cpu: 0.034`");
        }
        ZoneId zone = document.get("zone").ifPresent(PricesFile::zone);
        List<Prices.Rate> read = rates.stream()
                .map(entry -> rate(entry, requireNonNullElse(zone, ZoneOffset.UTC)))
                .toList();
        if (read.stream().allMatch(rate -> rate.hourly().isEmpty())) {
            throw document.get("rates")
                    .problem(
                            "has only prices of whole nodes: add the rates by which they are split, such as `- {cpu: 0.034, memory: 0.0045}`");
        }
        return new Prices(currency.toUpperCase(Locale.ROOT), read, zone);
    }

    /** A document that reads as those prices. */
    public static JsonNode write(Prices prices) {
        ObjectNode document = Json.MAPPER.createObjectNode().put("currency", prices.currency());
        Optional.ofNullable(prices.zone()).ifPresent(zone -> document.put("zone", zone.getId()));
        for (Prices.Rate rate : prices.rates()) {
            var entry = (ObjectNode) Json.tree(rate);
            entry.remove(rate.node().isEmpty() ? List.of("hourly", "ofANode", "node") : List.of("hourly", "ofANode"));
            Optional.ofNullable(rate.ofANode()).ifPresent(price -> entry.put("hourly", price.toPlainString()));
            new TreeMap<>(rate.hourly()).forEach((resource, price) -> entry.put(resource, price.toPlainString()));
            document.withArray("/rates").add(entry);
        }
        return document;
    }

    private static ZoneId zone(Field field) {
        try {
            return ZoneId.of(field.text(""));
        } catch (DateTimeException e) {
            throw field.problem("expected a zone such as Europe/Berlin");
        }
    }

    private static Prices.Rate rate(Field entry, ZoneId zone) {
        entry.map(name -> !CONDITIONS.contains(name) && !name.matches(RESOURCES), stray -> {
            throw stray.problem(
                    "is no resource, such as cpu, memory, storage or nvidia.com/gpu, and none of from, until, node, storageClass and hourly");
        });
        var rate = new Prices.Rate(
                entry.get("from").ifPresent(time -> time(time, zone)),
                entry.get("until").ifPresent(time -> time(time, zone)),
                entry.get("node")
                        .map(
                                key -> true,
                                value -> value.matching("[\\w.-]{1,63}", "one value of that label, such as spot")),
                entry.get("storageClass")
                        .ifPresent(name -> name.matching("[a-z0-9.-]{1,253}", "the name of one StorageClass")),
                entry.map(name -> !CONDITIONS.contains(name), PricesFile::price),
                entry.get("hourly").ifPresent(PricesFile::price));
        if (rate.ofANode() != null && rate.storageClass() != null) {
            throw entry.get("hourly").problem("is the price of a node: move it to an entry without storageClass");
        } else if (rate.hourly().isEmpty() && rate.ofANode() == null) {
            throw entry.problem("names no resource: add a rate, such as `cpu: 0.034`");
        } else if (rate.from() != null && rate.until() != null && !rate.from().isBefore(rate.until())) {
            throw entry.get("until").problem("must be after from");
        } else if (entry.json().has("node") && rate.node().isEmpty()) {
            throw entry.get("node").problem("has no label: indent one under it, or remove it");
        }
        for (String resource : new TreeSet<>(rate.hourly().keySet())) {
            if (!rate.node().isEmpty() && !Billable.isOnNodes(resource)) {
                throw entry.get(resource).problem("a claim is on no node: move this to an entry without node");
            } else if (rate.storageClass() != null && !resource.equals(Billable.STORAGE)) {
                throw entry.get(resource).problem("has no storage class: move this to an entry without storageClass");
            }
        }
        return rate;
    }

    static Instant time(Field field, ZoneId zone) {
        String text = field.text("");
        try {
            return (text.length() == "2026-07-01".length()
                            ? LocalDate.parse(text).atStartOfDay(zone).toInstant()
                            : Instants.parse(text))
                    .truncatedTo(ChronoUnit.MILLIS);
        } catch (DateTimeException e) {
            throw field.problem("expected a date such as 2026-07-01, or a time such as 2026-07-01T00:00:00+02:00");
        }
    }

    private static BigDecimal price(Field field) {
        String text = field.matching(
                "\\d{1,12}(\\.\\d{1,30})?([eE][-+]?\\d{1,2})?",
                "the price of an hour as a number from 0 up, with a point and no unit, such as 0.034");
        BigDecimal price = new BigDecimal(text).stripTrailingZeros();
        if (price.scale() > Money.RATE_DECIMALS) {
            throw field.problem("may have at most " + Money.RATE_DECIMALS + " decimals");
        }
        return price;
    }
}
