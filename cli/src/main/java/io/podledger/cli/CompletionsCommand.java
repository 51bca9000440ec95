package io.podledger.cli;

import io.podledger.api.Route;
import io.podledger.cli.render.CompletionsView;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "completions",
        description = "List the runs that have ended, the latest first.",
        footer = {"Example:", "  podledger completions -n etl --outcome failed --limit 10"})
final class CompletionsCommand extends QueryCommand {
    @Option(names = "--kind", paramLabel = "KIND", description = "Only this Kind or Kind.group.")
    private @Nullable String kind;

    @Option(names = "--name", paramLabel = "NAME", description = "Only applications of this name.")
    private @Nullable String name;

    @Option(
            names = "--outcome",
            paramLabel = "OUTCOME",
            description = "succeeded, failed, deleted, superseded or unknown.")
    private @Nullable String outcome;

    @Option(names = "--since", paramLabel = "TIME", description = "Only those that finished at or after this time.")
    private @Nullable String since;

    @Option(names = "--limit", paramLabel = "N", description = "At most so many. Default: all.")
    private int limit = Integer.MAX_VALUE;

    CompletionsCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        var filter = parameters("namespace", namespace, "kind", kind, "name", name, "outcome", outcome, "since", since);
        print(backend().list(Route.COMPLETIONS, filter, limit), new CompletionsView());
        return Exit.OK;
    }
}
