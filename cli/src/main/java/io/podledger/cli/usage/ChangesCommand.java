package io.podledger.cli.usage;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.api.route.TimeParser;
import io.podledger.cli.client.Backend;
import io.podledger.cli.client.QueryCommand;
import io.podledger.cli.client.ServerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.OutputOptions;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "changes",
        description = "List what started, grew, shrank or ended in a namespace, and each change of a quota.",
        footer = {
            "Examples:",
            "  podledger changes -n etl --since '2026-03-03 03:00' --until '2026-03-03 03:15' --zone Europe/Berlin",
            "  podledger changes -n etl --since 1d --sort-by memory"
        })
public final class ChangesCommand implements Callable<Integer> {
    private static final int USUAL_ROWS = 30;

    private final Console console;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            required = true,
            description = "The namespace to ask about.")
    private String namespace = "";

    @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster to ask about, if there are several.")
    private @Nullable String cluster;

    @Option(names = "--since", paramLabel = "TIME", description = "Changes after this time. Default: 1h")
    private String since = "1h";

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "Changes up to and including this time. Default: as far as is known.")
    private @Nullable String until;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of times with no offset, and those shown. Default: UTC")
    private String zone = "UTC";

    @Option(
            names = "--sort-by",
            paramLabel = "ORDER",
            description = "time, latest; or cpu or memory, the largest first. Default: time")
    private @Nullable String sortBy;

    @Option(
            names = {"--limit", "--top"},
            paramLabel = "N",
            description = "List at most so many. Default: all; in a table 30.")
    private @Nullable Integer limit;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ServerOptions server;

    public ChangesCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        int most = requireNonNullElse(limit, output.format.isTable() ? USUAL_ROWS : Integer.MAX_VALUE);
        QueryCommand.requirePositive(most);
        Backend backend = server.backend(console);
        Map<String, String> asked = Question.parameters(
                "ns", namespace, "cluster", cluster, "since", since, "until", until, "zone", zone, "sortBy", sortBy);
        JsonNode answer = backend.list(Route.CHANGES, asked, most);
        output.format.print(answer, new ChangesView(TimeParser.zone(zone)), console.out());
        ChangesView.caveats(answer).forEach(console::note);
        return Exit.OK;
    }
}
