package io.podledger.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.Route;
import io.podledger.cli.render.UsageView;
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
final class UsageCommand extends QueryCommand {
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

    @Option(names = "--zone", paramLabel = "ZONE", description = "For a time with no offset, such as Europe/Berlin.")
    private @Nullable String zone;

    @Option(names = "--all", description = "Also list each application's children.")
    private boolean all;

    @Mixin
    private SelectOptions select;

    UsageCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        if (at != null && !files.isEmpty()) {
            throw Failure.badInput("files have no past, so --at needs a server, or `podledger replay`");
        } else if (at != null && select.isGiven()) {
            throw Failure.badInput(
                    "teams and labels are not kept for a past instant: try `podledger report --group-by team`");
        }
        Map<String, String> asked = parameters("namespace", namespace, "at", at, "zone", zone);
        asked.putAll(select.parameters());
        JsonNode answer = backend(select.keys())
                .list(select.isGiven() ? Route.SELECTED_APPLICATIONS : Route.NAMESPACES, asked, Integer.MAX_VALUE);
        print(answer, new UsageView(sortBy, all, select.isGiven()));
        UsageView.caveats(answer).forEach(console::note);
        return Exit.OK;
    }
}
