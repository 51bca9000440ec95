package io.podledger.cli.advice;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.cli.client.EachCluster;
import io.podledger.cli.client.QueryCommand;
import io.podledger.cli.client.ServerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.render.Format;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "recommend",
        description = "Show what should be requested by what will run again, the largest saving first.",
        footer = {
            "Examples:",
            "  podledger recommend -n etl --sort-by memory",
            "  podledger recommend -n shop Deployment/web -o patch > web.yaml"
        })
public final class RecommendCommand implements Callable<Integer> {
    private static final int USUAL_ROWS = 10;

    private enum Form {
        TABLE,
        WIDE,
        JSON,
        YAML,
        CSV,
        PATCH
    }

    private final Console console;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "The namespace to ask about.")
    private @Nullable String namespace;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster to ask about, if there are several.")
    private @Nullable String cluster;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table, wide, json, yaml, csv, or patch for kubectl. Default: table")
    private Form form = Form.TABLE;

    /** Only so that its refusal can say why. */
    @Option(names = "--from", arity = "1..*", hidden = true)
    private List<String> files = new ArrayList<>();

    @Parameters(arity = "0..1", paramLabel = "KIND/NAME", description = "Only this workload, with its edits.")
    private @Nullable String workload;

    @Option(names = "--sort-by", paramLabel = "RESOURCE", description = "cpu or memory. Default: cpu")
    private ScaledResource sortBy = ScaledResource.CPU;

    @Option(
            names = {"--limit", "--top"},
            paramLabel = "N",
            description = "At most so many workloads. Default: 10 in a table, and otherwise all")
    private @Nullable Integer limit;

    @Option(
            names = "--all",
            description = "In a table or a patch, also one-off runs, and what has too little evidence.")
    private boolean all;

    @Mixin
    private ServerOptions server;

    public RecommendCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        var clusters = new EachCluster(console, form == Form.PATCH ? Format.WIDE : Format.valueOf(form.name()));
        return form == Form.PATCH ? ask(cluster, clusters) : clusters.ask(cluster, one -> ask(one, clusters));
    }

    private int ask(@Nullable String cluster, EachCluster clusters) {
        String[] named = workload == null ? new String[2] : workload.split("/", -1);
        Format format = form == Form.PATCH ? Format.WIDE : Format.valueOf(form.name());
        if (!files.isEmpty()) {
            throw Failure.badInput("files have no samples, so recommend needs a server");
        } else if (named.length != 2) {
            throw Failure.badInput("name a workload as KIND/NAME, such as Deployment/api");
        }
        int most = requireNonNullElse(limit, format.isTable() ? USUAL_ROWS : Integer.MAX_VALUE);
        QueryCommand.requirePositive(most);
        JsonNode answer = format.isTable() || workload != null
                ? server.backend(console)
                        .list(
                                Route.ADVICE,
                                Question.parameters(
                                        "cluster",
                                        cluster,
                                        "namespace",
                                        namespace,
                                        "kind",
                                        named[0],
                                        "name",
                                        named[1],
                                        "all",
                                        all || workload != null,
                                        "sortBy",
                                        sortBy),
                                most)
                : server.backend(console)
                        .list(
                                namespace == null ? Route.RECOMMENDATIONS : Route.NAMESPACE_RECOMMENDATIONS,
                                Question.parameters("cluster", cluster, "ns", namespace, "sortBy", sortBy),
                                most);
        if (workload != null && answer.path("items").isEmpty()) {
            throw Failure.notFound(
                    "there is no advice for " + workload + ": `podledger recommend --all` lists what has some");
        }
        clusters.print(answer, form == Form.PATCH ? new PatchView() : new RecommendView(workload != null));
        QueryCommand.noteFreshness(answer, console);
        RecommendView.caveats(answer).forEach(console::note);
        return Exit.OK;
    }
}
