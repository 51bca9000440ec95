package io.podledger.cli.usage;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Route;
import io.podledger.cli.client.QueryCommand;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.model.Failure;
import io.podledger.model.amount.Amount;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "pods",
        description = "List the live pods, or the claims, behind a figure, the largest first.",
        footer = {
            "Examples:",
            "  podledger pods -n etl --holding limits.memory --quota compute",
            "  podledger pods -n etl Deployment/api"
        })
public final class PodsCommand extends QueryCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "KIND/NAME",
            description = "Only this application's, and its descendants'.")
    private @Nullable String application;

    @Option(
            names = "--holding",
            paramLabel = "RESOURCE",
            description = "cpu, limits.memory, storage, or any other key of a quota. Default: all pods, by cpu")
    private @Nullable String holding;

    @Option(names = "--quota", paramLabel = "NAME", description = "Only those in this quota's scopes.")
    private @Nullable String quota;

    @Option(names = "--team", paramLabel = "TEAM", description = "Only this team's pods.")
    private @Nullable String team;

    @Option(
            names = {"--limit", "--top"},
            paramLabel = "N",
            description = "List at most so many. Default: 20 in a table, and otherwise all")
    private @Nullable Integer limit;

    public PodsCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        String[] named = application == null ? new String[2] : application.split("/", -1);
        if (namespace == null) {
            throw Failure.badInput("name a namespace, with -n");
        } else if (named.length != 2) {
            throw Failure.badInput("name an application as KIND/NAME, such as Deployment/api");
        }
        int most = requireNonNullElse(limit, output.format.isTable() ? 20 : Integer.MAX_VALUE);
        requirePositive(most);
        JsonNode answer = backend()
                .list(
                        Route.PODS,
                        parameters(
                                "ns",
                                namespace,
                                "holding",
                                requireNonNullElse(holding, Amount.PODS),
                                "quota",
                                quota,
                                "team",
                                team,
                                "kind",
                                named[0],
                                "name",
                                named[1]),
                        most);
        print(answer, new PodsView(console.clock().instant()));
        if (answer.has("continue")) {
            console.note("there are more: raise --limit");
        }
        return Exit.OK;
    }
}
