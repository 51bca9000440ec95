package io.podledger.e2e.charts;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Namespace;
import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.Needs;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Seed;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What a real Helm gets admitted is the oracle for whether a chart fits. */
class ChartsIT {
    private static final int CHARTS = Integer.getInteger("charts", 30);
    private static final int SEED = Seed.of("charts", 0);

    @Test
    void shouldAgreeWithHelmInstallOrSayThatItCannotTell() throws IOException {
        Needs.onPath("helm");
        var verdicts = new ArrayList<String>();
        var disagreements = new ArrayList<String>();
        try (ControlPlane plane = ControlPlane.own(500, "daemonset", "horizontalpodautoscaling");
                Product up = Product.start("up " + TestKafka.flags("charts.") + " --metrics off --data-dir "
                        + Shell.directory("data") + " --kubeconfig " + plane.kubeconfig())) {
            plane.withInput("---\n" + SeededChart.NODES, "create", "-f", "-").output();
            plane.kubectl("taint", "nodes", "--all", "node.kubernetes.io/not-ready-");
            eventually(
                    () -> assertThat(up.get("/v1/capacity").at("/total/nodes").asInt())
                            .isEqualTo(4));
            for (int seed = SEED; seed < SEED + CHARTS; seed++) {
                var chart = new SeededChart(seed);
                prepare(plane, up, chart);
                Path folder = write(chart);
                String rendered = Shell.run(
                                "", List.of("helm", "template", "release", folder.toString(), "-n", chart.namespace))
                        .output();
                JsonNode answer = up.post(
                        "/v1/namespaces/" + chart.namespace + "/fit",
                        rendered + "\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + chart.namespace
                                + "}}");
                String verdict = answer.get("verdict").asText();
                verdicts.add(verdict);
                if (!verdict.equals("cannot_tell")) {
                    try (var install = new HelmInstall(plane, chart.namespace, folder)) {
                        Optional<String> refusal = install.refusal();
                        if (refusal.isPresent() == verdict.equals("fits")) {
                            disagreements.add(folder + " " + verdict + ": " + answer.get("reason") + ", but "
                                    + refusal.orElse("it was admitted"));
                        }
                    }
                }
                if (!verdict.equals("cannot_tell") || !chart.namespaceIsNew) {
                    // Its controllers would go on trying.
                    plane.client().namespaces().withName(chart.namespace).delete();
                }
            }
        }
        System.out.println("Verdicts: "
                + verdicts.stream().collect(Collectors.groupingBy(verdict -> verdict, Collectors.counting())));
        assertThat(disagreements).isEmpty();
        assertThat(Collections.frequency(verdicts, "cannot_tell")).isLessThan((CHARTS + 19) / 20);
        assertThat(Collections.frequency(verdicts, "fits")).isBetween(CHARTS / 4, CHARTS * 3 / 4);
    }

    private static void prepare(ControlPlane plane, Product up, SeededChart chart) {
        if (chart.namespaceIsNew) {
            return;
        }
        chart.existing.stream()
                .map(yaml -> plane.client().resource(yaml))
                .forEach(object ->
                        (object.item() instanceof Namespace ? object : object.inNamespace(chart.namespace)).create());
        String mark = HelmInstall.recounted(plane.client(), chart.namespace)
                .get(0)
                .getStatus()
                .getHard()
                .get(HelmInstall.MARK)
                .toString();
        long ranges = chart.existing.stream()
                .filter(yaml -> yaml.contains("LimitRange"))
                .count();
        eventually(() -> {
            JsonNode quota = up.get("/v1/namespaces/" + chart.namespace).at("/quotas/0");
            assertThat(quota.path("hard").path(HelmInstall.MARK).asText()).isEqualTo(mark);
            assertThat(quota.get("drift")).isEmpty();
            assertThat(up.get("/v1/status").at("/clusters/0/kinds"))
                    .anyMatch(kind -> kind.get("kind").asText().equals("LimitRange")
                            && kind.get("objects").asInt()
                                    == plane.client()
                                            .limitRanges()
                                            .inAnyNamespace()
                                            .list()
                                            .getItems()
                                            .size()
                            && kind.get("objects").asInt() >= ranges);
        });
    }

    private static Path write(SeededChart chart) throws IOException {
        Path folder = Shell.directory(chart.namespace);
        Files.writeString(folder.resolve("Chart.yaml"), "apiVersion: v2\nname: seeded\nversion: 1.0.0\n");
        Files.writeString(
                Files.createDirectory(folder.resolve("templates")).resolve("all.yaml"),
                String.join("---\n", chart.documents));
        return folder;
    }
}
