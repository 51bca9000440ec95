package io.podledger.cli.usage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.podledger.api.route.Route;
import io.podledger.cli.client.Backend;
import io.podledger.cli.client.QueryCommand;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.SelectOptions;
import io.podledger.cli.option.TopOption;
import io.podledger.model.Failure;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "usage",
        description = "Show what each namespace holds, or each application in one.",
        footer = {
            "Examples:",
            "  podledger usage -n etl --sort-by memory",
            "  kubectl get pods -A -o json | podledger usage --from -"
        })
public final class UsageCommand extends QueryCommand {
    private enum Level {
        NAMESPACE,
        TEAM,
        NODE,
        QUEUE
    }

    @Option(
            names = "--group-by",
            paramLabel = "WHAT",
            description = "namespace, team, node for each class of node, or queue for Kueue's. Default: namespace")
    private Level groupBy = Level.NAMESPACE;

    @Option(
            names = "--sort-by",
            paramLabel = "RESOURCE",
            description = "cpu, memory, pods, any other resource, name, or quota pressure. Default: cpu")
    private String sortBy = "cpu";

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "A past instant: 2026-03-01T03:12:00Z, or 2h for two hours ago.")
    private @Nullable String at;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of a time with no offset, such as Europe/Berlin.")
    private @Nullable String zone;

    @Option(names = "--all", description = "Also list each application's children.")
    private boolean all;

    @Mixin
    private SelectOptions select;

    @Mixin
    private TopOption top;

    public UsageCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        return inEachCluster(this::ask);
    }

    private int ask() {
        if (at != null && !files.isEmpty()) {
            throw Failure.badInput("files have no past, so --at needs a server, or `podledger replay`");
        } else if (at != null && select.isGiven()) {
            throw Failure.badInput(
                    "teams and labels are not kept for a past instant: try `podledger report --group-by team`");
        }
        if (groupBy != Level.NAMESPACE) {
            return byAnotherLevel();
        }
        Map<String, String> asked = parameters("namespace", namespace, "at", at, "zone", zone);
        asked.putAll(select.parameters());
        Backend backend = backend(select.keys());
        JsonNode answer = backend.list(
                select.isGiven() ? Route.SELECTED_APPLICATIONS : Route.NAMESPACES, asked, Integer.MAX_VALUE);
        JsonNode capacity = output.format.isTable() && namespace == null && at == null && !select.isGiven()
                ? capacity(backend)
                : MissingNode.getInstance();
        print(answer, new UsageView(sortBy, all, select.isGiven(), top.rows()));
        if (output.format.isTable() && at == null && !select.isGiven()) {
            QueuesView.printBrief(
                    QueuesView.ask(backend, parameters("namespace", namespace)), top.rows(), console.out());
        }
        if (capacity.at("/total/nodes").asLong() > 0) {
            CapacityView.printTotal(capacity, console.out());
        }
        UsageView.caveats(answer).forEach(console::note);
        return Exit.OK;
    }

    private int byAnotherLevel() {
        if (at != null || select.isGiven() || (groupBy == Level.NODE && namespace != null)) {
            throw Failure.badInput(
                    "that --group-by is of all that is held now: for the past, or a part, try `podledger report`");
        }
        if (groupBy == Level.TEAM) {
            print(backend().list(Route.TEAMS, parameters("namespace", namespace), Integer.MAX_VALUE), new TeamsView());
        } else if (groupBy == Level.QUEUE) {
            print(backend().get(Route.QUEUES, parameters("namespace", namespace)), new QueuesView());
        } else {
            print(backend().get(Route.CAPACITY, parameters()), new CapacityView());
        }
        return Exit.OK;
    }

    private JsonNode capacity(Backend backend) {
        try {
            return backend.get(Route.CAPACITY, parameters());
        } catch (Failure e) {
            // Nodes are not for every token or every ingester, and `--group-by node` says why.
            return MissingNode.getInstance();
        }
    }
}
