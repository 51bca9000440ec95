package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.amount.Amount;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Nodes and pods on the real API server, billed live and by a replay. */
class BillIT {
    /** A core-second costs 0.01 on a spot node, and 1 on any other. */
    private static final String PRICES = """
            currency: EUR
            rates:
              - node: {karpenter.sh/capacity-type: spot}
                cpu: 36
              - {cpu: 3600, memory: 0, storage: 0}
            """;

    private static final String NODE =
            "{apiVersion: v1, kind: Node, metadata: {name: bill-spot, labels: {karpenter.sh/capacity-type: spot}}}";
    private static final String POD =
            "{apiVersion: v1, kind: Pod, metadata: {name: brief}, spec: {containers: [{name: c, image: i, resources: {requests: {cpu: 2}}}]}}";

    private final ControlPlane plane = ControlPlane.second();

    @AfterEach
    void removeTheNode() {
        plane.kubectl("delete", "node/bill-spot", "--ignore-not-found");
    }

    @Test
    void shouldBillThreeSecondsOnASpotNodeAtTheSpotRate() throws IOException {
        Path files = Shell.directory("terms");
        Path prices = Files.writeString(files.resolve("prices.yaml"), PRICES);
        Path teams = Files.writeString(files.resolve("teams.yaml"), "teams: {data-eng: {aliases: [Data_Eng]}}");
        String terms = " --prices " + prices + " --teams " + teams + " " + TestKafka.flags("bill.");
        Tenant tenant = plane.namespace("bill");
        plane.kubectl("label", "namespace/bill", "owner=Data_Eng");
        plane.withInput(NODE, "apply", "-f", "-").output();
        plane.kubectl(
                "patch",
                "node/bill-spot",
                "--subresource=status",
                "--type=merge",
                "-p",
                "status: {capacity: {cpu: 8}, allocatable: {cpu: 8}}");
        try (var up = Product.start("up --team-label team,owner --kubeconfig " + plane.kubeconfig() + " --data-dir "
                + Shell.directory("data") + terms)) {
            tenant.apply(POD);
            up.awaitCores(tenant.path(), "held", 2);
            Instant[] bound = between(
                    () -> plane.withInput(
                                    "{\"apiVersion\":\"v1\",\"kind\":\"Binding\",\"metadata\":{\"name\":\"brief\"},\"target\":{\"kind\":\"Node\",\"name\":\"bill-spot\"}}",
                                    "create",
                                    "-n",
                                    "bill",
                                    "-f",
                                    "-")
                            .output(),
                    () -> up.awaitCores(tenant.path(), "placed", 2));
            assertThat(up.get("/v1/capacity").at("/total/idle/" + Amount.CPU).asLong())
                    .isEqualTo(6000);
            await().until(() -> Instant.now().isAfter(bound[1].plusSeconds(3)));
            Instant[] ended = between(
                    () -> tenant.status("pod/brief", "{phase: Succeeded}"),
                    () -> up.awaitCores(tenant.path(), "placed", 0));

            JsonNode run =
                    up.get("/v1/completions?namespace=bill&team=data-eng").at("/items/0");
            var cost = new BigDecimal(run.get("cost").asText());
            assertThat(cost).isBetween(atTheSpotRate(bound[1], ended[0]), atTheSpotRate(bound[0], ended[1]));
            String window =
                    "since=" + bound[0] + "&until=" + run.get("observedAt").asText();
            eventually(() -> assertThat(
                            up.get("/v1/report?" + window).get("partial").asBoolean())
                    .isFalse());
            JsonNode report = up.get("/v1/report?groupBy=team,application,node&" + window);
            assertThat(report.get("items"))
                    .filteredOn(row ->
                            row.has("nodeClass") && row.path("name").asText().equals("brief"))
                    .map(row -> row.get("team").asText() + " "
                            + row.get("nodeClass").asText() + " "
                            + row.get("cost").asText())
                    .containsExactly("data-eng karpenter.sh/capacity-type=spot " + cost);
            assertThat(Product.run("replay -o json --group-by team,application,node --" + window.replace("&", " --")
                                    + terms)
                            .json()
                            .get("items"))
                    .isEqualTo(report.get("items"));
            assertThat(Product.run("completions --follow --limit 1 -n bill -o json --server " + up.url())
                            .json()
                            .get("cost"))
                    .isEqualTo(run.get("cost"));
            expectFocus(up, window, report.at("/total/cost").asText());

            Files.writeString(prices, PRICES.replace("cpu: 36\n", "cpu: 72\n"));
            eventually(() -> assertThat(new BigDecimal(up.get("/v1/completions?namespace=bill")
                            .at("/items/0/cost")
                            .asText()))
                    .isEqualByComparingTo(cost.add(cost)));
            JsonNode digest = up.get("/v1/report?" + window).get("prices");
            assertThat(digest).isNotEqualTo(report.get("prices"));
            Files.writeString(prices, PRICES.replace("cpu: 36\n", "cpu: 3,6\n"));
            eventually(() -> {
                assertThat(up.get("/v1/report?" + window).get("prices")).isEqualTo(digest);
                assertThat(up.log()).contains("prices.yaml: line 4: rates[0].cpu: expected the price");
            });
            assertThat(Product.run("serve" + terms).err()).contains("prices.yaml: line 4");
        }
    }

    /** By the rules of FOCUS 1.2 for its mandatory columns. */
    private static void expectFocus(Product up, String window, String total) throws IOException {
        String csv = Product.run(
                        "report -o focus --share-idle --" + window.replace("&", " --") + " --server " + up.url())
                .output();
        assertThat(up.request("/v1/report?format=focus&shareIdle=true&" + window)
                        .body())
                .isEqualTo(csv);
        List<Map<String, String>> charges = new CsvMapper()
                .readerForMapOf(String.class)
                .with(CsvSchema.emptySchema().withHeader())
                .<Map<String, String>>readValues(csv)
                .readAll();
        assertThat(charges).map(charge -> charge.get("ChargeCategory")).contains("Usage", "Adjustment");
        assertThat(charges).allSatisfy(charge -> {
            assertThat(charge)
                    .containsKeys("BillingAccountName", "ChargeDescription")
                    .containsEntry("ChargeClass", "")
                    .containsEntry("BillingCurrency", "EUR");
            assertThat(Stream.of(
                                    "BillingAccountId",
                                    "InvoiceIssuerName",
                                    "ProviderName",
                                    "PublisherName",
                                    "ServiceName")
                            .map(charge::get))
                    .allMatch(text -> !text.isEmpty());
            assertThat(Stream.of("BilledCost", "EffectiveCost", "ListCost", "ContractedCost")
                            .map(charge::get))
                    .allMatch(cost -> cost.matches("-?\\d+(\\.\\d+)?"));
            assertThat(Stream.of("BillingPeriodStart", "ChargePeriodStart", "ChargePeriodEnd", "BillingPeriodEnd")
                            .map(charge::get)
                            .toList())
                    .isSorted()
                    .allMatch(time -> time.matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ"));
            assertThat(charge.get("ServiceCategory")).isIn("Compute", "Storage");
            assertThat(charge.get("PricingQuantity") + " " + charge.get("PricingUnit"))
                    .matches(charge.get("ChargeCategory").equals("Usage") ? "[\\d.]+ (Core|GiB|Unit)-Hours" : " ");
        });
        assertThat(charges).map(charge -> charge.get("Tags")).contains("{\"team\":\"data-eng\"}");
        assertThat(charges.stream()
                        .map(charge -> new BigDecimal(charge.get("BilledCost")))
                        .reduce(BigDecimal.ZERO, BigDecimal::add))
                .isEqualByComparingTo(total);
    }

    /** The change was observed between these two instants. */
    private static Instant[] between(Runnable change, Runnable awaitIt) {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        change.run();
        awaitIt.run();
        return new Instant[] {before, Instant.now()};
    }

    private static BigDecimal atTheSpotRate(Instant since, Instant until) {
        return BigDecimal.valueOf(Duration.between(since, until).toMillis(), 3).multiply(new BigDecimal("0.02"));
    }
}
