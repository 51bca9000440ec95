package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.table.Column;
import io.podledger.api.table.Screen;
import io.podledger.api.table.Table;
import io.podledger.api.table.Text;
import io.podledger.cli.render.View;
import io.podledger.model.amount.Units;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public final class StatusView implements View {
    private static final List<Column> KINDS = List.of(
            Column.text("kind", "kind"),
            Column.text("state", "state"),
            Column.text("objects", "objects").rightAligned(),
            Column.text("reason", "reason"),
            Column.text("since", "since"));

    @Override
    public void print(JsonNode answer, PrintWriter out) {
        if (!answer.path("ready").asBoolean()) {
            out.println("Not ready: " + Text.printable(answer.path("detail").asText()));
        }
        if (!answer.at("/history/ready").asBoolean(true)
                && answer.path("problems")
                        .valueStream()
                        .noneMatch(problem -> problem.asText().contains("the past"))) {
            out.println("The past is not ready: its file has "
                    + answer.at("/history/percent").asInt() + "% of the topics");
        }
        answer.path("problems").forEach(problem -> out.println("Problem: " + Text.printable(problem.asText())));
        for (JsonNode cluster : answer.path("clusters")) {
            String state = !cluster.path("synced").asBoolean()
                    ? "syncing"
                    : cluster.at("/freshness/stale").asBoolean() ? "STALE" : "live";
            out.printf(
                    "Cluster %s (%s): %s, last heard %s ago%n",
                    Text.printable(cluster.path("cluster").asText()),
                    cluster.at("/source/origin").asText(),
                    cluster.has("retired") ? "retired" : state,
                    Units.age(Duration.ofSeconds(
                            cluster.at("/freshness/ageSeconds").asLong())));
            JsonNode rules = cluster.path("rules");
            if (!rules.isEmpty()) {
                out.println(
                        "Rules: " + rules.valueStream().map(JsonNode::asText).collect(Collectors.joining(", then "))
                                + (rules.size() > 1 ? "; `podledger rebuild` recomputes the past by the latest" : ""));
            }
            cluster.path("corrections")
                    .valueStream()
                    .filter(correction -> !correction.path("cause").asText().equals("gap"))
                    .limit(3)
                    .forEach(correction -> out.println(Text.printable(describeRepair(correction))));
            JsonNode metrics = cluster.path("metrics");
            if (metrics.isObject()) {
                out.println("Metrics: " + Text.printable(describe(metrics)));
            }
            if (cluster.has("unreadable")) {
                out.printf(
                        "%s, %s, ",
                        Units.counted(cluster.get("unreadable").asLong(), "unreadable object"),
                        Units.counted(cluster.get("inferredDeletions").asLong(), "inferred deletion"));
            }
            out.printf("%s%n%n", Units.counted(cluster.path("blindIntervals").size(), "recent blind interval"));
            Map<Boolean, List<JsonNode>> byAbsence = cluster.path("kinds")
                    .valueStream()
                    .collect(Collectors.partitioningBy(
                            kind -> kind.path("state").asText().equals("absent")));
            List<JsonNode> absent = byAbsence.getOrDefault(true, List.of());
            List<JsonNode> followed = byAbsence.getOrDefault(false, List.of());
            List<JsonNode> shown = followed.stream()
                    .filter(kind -> !(out instanceof Screen) || !isLiveAndEmpty(kind))
                    .toList();
            new Table(KINDS, shown).print(out);
            if (shown.size() < followed.size()) {
                out.printf(
                        "Also live, with no objects: %s (-o wide lists them)%n",
                        Units.counted(followed.size() - shown.size(), "kind"));
            }
            if (!absent.isEmpty()) {
                out.printf("%nNot followed, since the cluster has no CRD for them (absent):%n");
                absent.forEach(kind ->
                        out.println("  " + Text.printable(kind.path("kind").asText())));
            }
            out.println();
        }
    }

    private static boolean isLiveAndEmpty(JsonNode kind) {
        return kind.path("state").asText().equals("live")
                && kind.path("objects").asLong(1) == 0;
    }

    private static String describeRepair(JsonNode correction) {
        return "Repaired at " + correction.path("at").asText() + ": "
                + (correction.has("namespace")
                        ? correction.path("what").asText() + " in "
                                + correction.path("namespace").asText()
                        : "a leap of ingest's clock");
    }

    private static String describe(JsonNode metrics) {
        String state = metrics.path("state").asText();
        return switch (state) {
            case "live" ->
                "live (" + metrics.path("mode").asText() + ")"
                        + (metrics.has("pods")
                                ? ", " + Units.counted(metrics.get("pods").asLong(), "pod") + " sampled"
                                : "");
            case "absent" -> "the cluster has no metrics server, so nothing is measured";
            case "forbidden" -> "ingest may not list pods.metrics.k8s.io";
            default -> state;
        };
    }

    @Override
    public Table csv(JsonNode answer) {
        var rows = new ArrayList<JsonNode>();
        answer.path("clusters")
                .forEach(cluster -> cluster.path("kinds")
                        .forEach(kind -> rows.add(kind.<ObjectNode>deepCopy().set("cluster", cluster.get("cluster")))));
        return new Table(
                Stream.concat(Stream.of(Column.text("cluster", "cluster")), KINDS.stream())
                        .toList(),
                rows);
    }
}
