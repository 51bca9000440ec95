package io.podledger.cli;

import io.podledger.api.Route;
import io.podledger.cli.render.UsageView;
import picocli.CommandLine.Command;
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
            description = "cpu, memory, pods, any other resource, or name. Default: cpu")
    private String sortBy = "cpu";

    UsageCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        print(
                backend().list(Route.NAMESPACES, parameters("namespace", namespace), Integer.MAX_VALUE),
                new UsageView(sortBy));
        return Exit.OK;
    }
}
