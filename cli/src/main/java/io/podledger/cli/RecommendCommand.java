package io.podledger.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.Route;
import io.podledger.cli.render.RecommendView;
import io.podledger.model.Failure;
import io.podledger.model.autoscale.ScaledResource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "recommend",
        description = "Show what containers should request, the largest saving first.",
        footer = {"Example:", "  podledger recommend -n etl --sort-by memory"})
final class RecommendCommand extends QueryCommand {
    @Option(names = "--sort-by", paramLabel = "RESOURCE", description = "cpu or memory. Default: cpu")
    private ScaledResource sortBy = ScaledResource.CPU;

    @Option(names = "--limit", paramLabel = "N", description = "At most so many workloads. Default: all.")
    private int limit = Integer.MAX_VALUE;

    RecommendCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        if (!files.isEmpty()) {
            throw Failure.badInput("files have no samples, so recommend needs a server");
        }
        requirePositive(limit);
        JsonNode answer = backend()
                .list(
                        namespace == null ? Route.RECOMMENDATIONS : Route.NAMESPACE_RECOMMENDATIONS,
                        parameters("ns", namespace, "sortBy", sortBy),
                        limit);
        print(answer, new RecommendView());
        RecommendView.caveats(answer).forEach(console::note);
        return Exit.OK;
    }
}
