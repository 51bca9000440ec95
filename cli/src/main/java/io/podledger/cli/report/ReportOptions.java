package io.podledger.cli.report;

import io.podledger.api.route.Question;
import io.podledger.cli.option.TopOption;
import io.podledger.cli.render.Format;
import io.podledger.history.report.Report;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The question that a report answers, of a server or of the log. */
public final class ReportOptions {
    @Option(
            names = "--since",
            paramLabel = "TIME",
            description =
                    "The window's start: 2026-03-01, 2026-03-01T03:12:00Z, yesterday, last-month, or 7d for seven days ago.")
    public @Nullable String since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description =
                    "The window's end, which it does not include. The same day or month as --since means all of that one. Default: as far as is known.")
    private @Nullable String until;

    @Option(names = "--step", paramLabel = "STEP", description = "A row for each hour, day, week or month.")
    private @Nullable String step;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of steps, and of times with no offset. Default: that of the prices, or UTC")
    private @Nullable String zone;

    @Option(
            names = "--group-by",
            paramLabel = "WHAT",
            description =
                    "One or more of cluster, namespace, application, tree, parent, pod, team, node, queue, outcome and label:KEY. Default: namespace")
    public @Nullable String groupBy;

    @Option(
            names = "--basis",
            paramLabel = "FIGURE",
            description = "The figure to add up: held, placed, committed or used. Default: held")
    private @Nullable String basis;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "Only this namespace.")
    public @Nullable String namespace;

    @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster.")
    public @Nullable String cluster;

    @Option(names = "--team", paramLabel = "TEAM", description = "Only what this team held. It may be: unattributed.")
    private @Nullable String team;

    @Option(names = "--name", paramLabel = "NAME", description = "Only the application of this name, or its pods.")
    private @Nullable String name;

    @Mixin
    private ShareOptions shares;

    @Option(
            names = "--sort-by",
            paramLabel = "WHAT",
            description = "name; or cost, cpu, memory or gpu, the largest first. Default: name, and cpu with --top")
    private Report.@Nullable Order order;

    @Option(names = "--peak", description = "Also the most that each row had at one instant.")
    private boolean peak;

    @Mixin
    private TopOption top;

    public Map<String, String> parameters() {
        Map<String, String> parameters = Question.parameters(
                "since",
                since,
                "until",
                until,
                "step",
                step,
                "zone",
                zone,
                "groupBy",
                groupBy,
                "basis",
                basis,
                "namespace",
                namespace,
                "cluster",
                cluster,
                "team",
                team,
                "name",
                name,
                "peak",
                peak ? "true" : null);
        parameters.putAll(shares.parameters());
        return parameters;
    }

    /** With the rows that are wanted. To sort takes the first so many, so without --top it is only for a table. */
    public Map<String, String> parameters(Format format) {
        Map<String, String> parameters = parameters();
        if (top.rows() != Integer.MAX_VALUE || (format.isTable() && order != null && order != Report.Order.NAME)) {
            parameters.putAll(Question.parameters(
                    "top",
                    top.rows() == Integer.MAX_VALUE ? Report.Top.MOST : top.rows(),
                    "sortBy",
                    order == null ? null : order.name().toLowerCase(Locale.ROOT)));
        }
        return parameters;
    }
}
