package io.podledger.api.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.Cost;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Units;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A priced report in the columns of the FinOps Foundation's FOCUS 1.2: a charge for each row and resource. */
public final class FocusTable {
    private static final List<String> COLUMNS = List.of(
            "BillingAccountId",
            "BillingAccountName",
            "BillingCurrency",
            "BillingPeriodStart",
            "BillingPeriodEnd",
            "ChargePeriodStart",
            "ChargePeriodEnd",
            "ChargeCategory",
            "ChargeClass",
            "ChargeFrequency",
            "ChargeDescription",
            "BilledCost",
            "EffectiveCost",
            "ListCost",
            "ContractedCost",
            "PricingQuantity",
            "PricingUnit",
            "ConsumedQuantity",
            "ConsumedUnit",
            "InvoiceIssuerName",
            "ProviderName",
            "PublisherName",
            "ServiceCategory",
            "ServiceName",
            "SubAccountId",
            "SubAccountName",
            "ResourceId",
            "ResourceName",
            "ResourceType",
            "Tags",
            "x_Resource",
            "x_NodeClass",
            "x_Idle",
            "x_BlindShare",
            "x_Prices",
            "ServiceSubcategory",
            "InvoiceId",
            "x_Unpriced",
            "x_Teams",
            "x_Statement");

    private FocusTable() {}

    /** The question, with what FOCUS needs of it: a charge lies within one billing period, and its quantity is what is priced. */
    public static Map<String, String> asking(Map<String, String> parameters) {
        var asked = new HashMap<>(parameters);
        asked.putIfAbsent("step", "day");
        asked.putIfAbsent("groupBy", "team,namespace");
        if (!asked.computeIfAbsent("basis", usual -> "placed").equalsIgnoreCase("placed")) {
            throw Failure.badInput("FOCUS gives the quantities that are priced, so its basis is placed");
        }
        return asked;
    }

    public static Table of(JsonNode report) {
        if (!report.has("currency")) {
            throw Failure.badInput("FOCUS is a format for costs, so it needs prices: see --prices");
        }
        return new Table(
                COLUMNS.stream().map(name -> Column.text(name, name)).toList(),
                () -> Items.expand(
                        Items.of(report).iterator(),
                        row -> Stream.<JsonNode>concat(
                                        row.path("costs")
                                                .propertyStream()
                                                .map(cost -> charge(
                                                        report,
                                                        row,
                                                        cost.getKey(),
                                                        cost.getValue().asText())),
                                        row.path("unpriced")
                                                .propertyStream()
                                                .map(hours -> quantity(
                                                                charge(report, row, hours.getKey(), "0"),
                                                                hours.getKey(),
                                                                hours.getValue().decimalValue())
                                                        .put("x_Unpriced", true)))
                                .toList()));
    }

    private static ObjectNode charge(JsonNode report, JsonNode row, String resource, String cost) {
        String cluster = row.path("cluster")
                .asText(String.join("+", report.path("coverage").findValuesAsText("cluster")));
        ZonedDateTime month = Instant.parse(row.path("since").asText())
                .atZone(ZoneId.of(report.path("zone").asText()))
                .toLocalDate()
                .withDayOfMonth(1)
                .atStartOfDay(ZoneId.of(report.path("zone").asText()));
        boolean shared = resource.equals(Cost.IDLE) || resource.equals(Cost.SHARED);
        boolean idle = row.has("idle");
        ObjectNode charge = Json.MAPPER
                .createObjectNode()
                .put("BillingAccountId", cluster)
                .put("BillingAccountName", cluster)
                .put("BillingCurrency", report.path("currency").asText())
                .put("BillingPeriodStart", month.toInstant().toString())
                .put("BillingPeriodEnd", month.plusMonths(1).toInstant().toString())
                // Its times are whole seconds, so a step that ends within one takes all of it.
                .put("ChargePeriodStart", second(row.path("since"), 0))
                .put("ChargePeriodEnd", second(row.path("until"), 999))
                .put("ChargeCategory", shared ? "Adjustment" : "Usage")
                .put("ChargeFrequency", "Usage-Based")
                .put(
                        "ChargeDescription",
                        shared
                                ? "A share of "
                                        + (resource.equals(Cost.IDLE) ? "the nodes' idle" : "the shared namespaces")
                                : (idle ? "Idle " : "Placed ") + resource)
                .put("ServiceCategory", resource.equals(Billable.STORAGE) ? "Storage" : "Compute")
                .put("ServiceName", resource.equals(Billable.STORAGE) ? "Kubernetes volumes" : "Kubernetes")
                .put("x_Resource", resource)
                .put("x_NodeClass", row.path("nodeClass").asText())
                .put("ServiceSubcategory", resource.equals(Billable.STORAGE) ? "Other (Storage)" : "Containers")
                .put("x_Statement", report.path("statement").asText())
                .put("x_Unpriced", false)
                .put("x_Teams", report.path("teamsDigest").asText())
                .put("x_Idle", idle || resource.equals(Cost.IDLE))
                .put("x_BlindShare", row.path("blindShare").asText())
                .put("x_Prices", report.path("prices").asText());
        Stream.of("BilledCost", "EffectiveCost", "ListCost", "ContractedCost")
                .forEach(column -> charge.put(column, cost));
        Stream.of("InvoiceIssuerName", "ProviderName", "PublisherName")
                .forEach(column -> charge.put(column, "podledger"));
        if (!shared) {
            quantity(charge, resource, pricedHours(row, idle ? row.path("unused") : row, resource));
        }
        addOwner(charge, row, cluster);
        return charge;
    }

    /** Without those that had no rate. */
    private static BigDecimal pricedHours(JsonNode row, JsonNode consumption, String resource) {
        if (resource.equals(Cost.CARD)) {
            if (!row.has("pricedGpuHours")) {
                throw Failure.badInput("that server does not say which GPU-hours it priced: upgrade it");
            }
            return row.get("pricedGpuHours").decimalValue();
        }
        String key = Billable.keyOf(resource);
        Function<String, BigDecimal> seconds = name ->
                new BigDecimal(consumption.path("resourceSeconds").path(name).asText("0"));
        BigDecimal billed =
                seconds.apply(key).add(seconds.apply(Billed.MORE + key)).subtract(seconds.apply(Billed.LESS + key));
        return Consumption.hours(key, billed)
                .subtract(row.path("unpriced").path(resource).decimalValue())
                .max(BigDecimal.ZERO);
    }

    private static ObjectNode quantity(ObjectNode charge, String resource, BigDecimal quantity) {
        String key = Billable.keyOf(resource);
        String hours = quantity.stripTrailingZeros().toPlainString();
        String unit = key.equals(Amount.CPU) ? "Core-Hours" : Units.isBytes(key) ? "GiB-Hours" : "Unit-Hours";
        return charge.put("PricingQuantity", hours)
                .put("PricingUnit", unit)
                .put("ConsumedQuantity", hours)
                .put("ConsumedUnit", unit);
    }

    private static void addOwner(ObjectNode charge, JsonNode row, String cluster) {
        String namespace = row.path("namespace").asText();
        if (!namespace.isEmpty()) {
            charge.put("SubAccountId", cluster + "/" + namespace).put("SubAccountName", namespace);
        }
        if (row.has("name")) {
            String kind = row.path("kind").asText()
                    + (row.path("group").asText().isEmpty()
                            ? ""
                            : "." + row.path("group").asText());
            charge.put(
                            "ResourceId",
                            String.join(
                                            "/",
                                            cluster,
                                            namespace,
                                            kind,
                                            row.path("name").asText())
                                    + (row.has("uid") ? "/" + row.path("uid").asText() : ""))
                    .put("ResourceName", row.path("pod").asText(row.path("name").asText()))
                    .put("ResourceType", row.has("pod") ? "Pod" : kind);
        }
        if (row.has("team")) {
            charge.put(
                    "Tags",
                    Json.MAPPER.createObjectNode().set("team", row.get("team")).toString());
        }
    }

    private static String second(JsonNode time, long millisMore) {
        return Instant.parse(time.asText())
                .plusMillis(millisMore)
                .truncatedTo(ChronoUnit.SECONDS)
                .toString();
    }
}
