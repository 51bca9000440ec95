package io.podledger.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.Route;
import io.podledger.cli.render.Format;
import io.podledger.cli.render.PatchView;
import io.podledger.cli.render.RecommendView;
import io.podledger.model.Failure;
import io.podledger.model.autoscale.ScaledResource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "recommend",
        description = "Show what should be requested by what will run again, the largest saving first.",
        modelTransformer = RecommendCommand.WithoutFiles.class,
        footer = {
            "Examples:",
            "  podledger recommend -n etl --sort-by memory",
            "  podledger recommend -n shop Deployment/web -o patch > web.yaml"
        })
final class RecommendCommand extends QueryCommand {
    private static final int USUAL_ROWS = 10;

    /** Files have no samples, so help leaves out what is about them. And there is one format more. */
    static final class WithoutFiles implements CommandLine.IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            for (String name : List.of("--from", "--kinds", "--keep-labels", "--team-label", "--node-labels")) {
                OptionSpec option = command.findOption(name);
                command.remove(option).addOption(option.toBuilder().hidden(true).build());
            }
            var self = (RecommendCommand) command.userObject();
            OptionSpec output = command.findOption("--output");
            return command.remove(output)
                    .addOption(OptionSpec.builder(output.names())
                            .paramLabel("FORMAT")
                            .type(String.class)
                            .description("table, wide, json, yaml, csv, or patch for kubectl. Default: table")
                            .setter(new CommandLine.Model.ISetter() {
                                @Override
                                public <T> T set(T value) {
                                    self.form = value == null ? "table" : value.toString();
                                    return value;
                                }
                            })
                            .build());
        }
    }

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

    private String form = "table";

    RecommendCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        String[] named = workload == null ? new String[2] : workload.split("/", -1);
        boolean patch = form.equalsIgnoreCase("patch");
        output.format = patch
                ? Format.WIDE
                : Stream.of(Format.values())
                        .filter(format -> format.name().equalsIgnoreCase(form))
                        .findFirst()
                        .orElseThrow(() -> Failure.badInput("--output must be table, wide, json, yaml, csv or patch"));
        if (!files.isEmpty()) {
            throw Failure.badInput("files have no samples, so recommend needs a server");
        } else if (named.length != 2) {
            throw Failure.badInput("name a workload as KIND/NAME, such as Deployment/api");
        }
        int most = requireNonNullElse(limit, output.format.isTable() ? USUAL_ROWS : Integer.MAX_VALUE);
        requirePositive(most);
        JsonNode answer = output.format.isTable() || workload != null
                ? backend()
                        .list(
                                Route.ADVICE,
                                parameters(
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
                : backend()
                        .list(
                                namespace == null ? Route.RECOMMENDATIONS : Route.NAMESPACE_RECOMMENDATIONS,
                                parameters("ns", namespace, "sortBy", sortBy),
                                most);
        if (workload != null && answer.path("items").isEmpty()) {
            throw Failure.notFound(
                    "there is no advice for " + workload + ": `podledger recommend --all` lists what has some");
        }
        print(answer, patch ? new PatchView() : new RecommendView(workload != null));
        RecommendView.caveats(answer).forEach(console::note);
        return Exit.OK;
    }
}
