package io.podledger.cli.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.route.Route;
import io.podledger.api.route.TimeParser;
import io.podledger.cli.client.Follower;
import io.podledger.cli.client.QueryCommand;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.SelectOptions;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "completions",
        description = "List the runs that have ended, the latest first.",
        footer = {"Example:", "  podledger completions -n etl --outcome failed --limit 10"})
public final class CompletionsCommand extends QueryCommand {
    @Option(names = "--kind", paramLabel = "KIND", description = "Only this Kind or Kind.group.")
    private @Nullable String kind;

    @Option(names = "--name", paramLabel = "NAME", description = "Only applications of this name.")
    private @Nullable String name;

    @Option(
            names = "--outcome",
            paramLabel = "OUTCOME",
            description = "Only runs that ended so: succeeded, failed, deleted, superseded or unknown.")
    private @Nullable String outcome;

    @Option(names = "--since", paramLabel = "TIME", description = "Only those that finished at or after this time.")
    private @Nullable String since;

    @Option(names = "--until", paramLabel = "TIME", description = "Only those that finished before this time.")
    private @Nullable String until;

    @Option(names = "--id", paramLabel = "ID", description = "Only the run with this id.")
    private @Nullable String id;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The zone of times with no offset, such as Europe/Berlin.")
    private @Nullable String zone;

    @Option(
            names = "--follow",
            description = "List them in the order announced, and go on as more end. With --since now, only those.")
    private boolean follow;

    @Option(
            names = "--group-by",
            paramLabel = "WHAT",
            description =
                    "team, queue, namespace or outcome: the count, failures, waits, hours and cost of top-level runs.")
    private @Nullable String groupBy;

    @Mixin
    private SelectOptions select;

    private int printed;
    private boolean stale;
    private String trouble = "";

    @Option(
            names = {"--limit", "--top"},
            paramLabel = "N",
            description = "List at most so many. Default: all.")
    private int limit = Integer.MAX_VALUE;

    public CompletionsCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() throws InterruptedException {
        var filter = parameters(
                "namespace",
                namespace,
                "kind",
                kind,
                "name",
                name,
                "outcome",
                outcome,
                "since",
                since,
                "until",
                until,
                "zone",
                zone);
        filter.putAll(select.parameters());
        var view = new CompletionsView();
        requirePositive(limit);
        if (follow && (until != null || id != null)) {
            throw Failure.badInput("--follow goes on without end, so it takes no --until or --id");
        } else if (groupBy != null && (follow || id != null || limit != Integer.MAX_VALUE)) {
            throw Failure.badInput("--group-by sums up all the runs, so it takes no --follow, --id or --limit");
        } else if (groupBy != null) {
            filter.put("groupBy", groupBy);
            JsonNode groups = backend(select.keys()).get(Route.RUNS, filter);
            print(groups, new RunGroupsView());
            noteWhatIsMissing(groups);
        } else if (id != null) {
            var run = (ObjectNode) backend().get(Route.COMPLETION, parameters("id", id));
            ObjectNode page = Json.MAPPER.createObjectNode().set("freshness", run.remove("freshness"));
            page.putArray("items").add(run);
            print(page, view);
        } else if (!follow) {
            JsonNode runs = backend(select.keys()).list(Route.COMPLETIONS, filter, limit);
            print(runs, view);
            noteWhatIsMissing(runs);
        } else if (!files.isEmpty()) {
            throw Failure.badInput("--follow needs a server: try `podledger up --from`");
        } else {
            // Fixed now, or "7d" would move on with each reconnection.
            Instant from = since == null
                    ? Instant.EPOCH
                    : TimeParser.parse(
                            "since",
                            since,
                            zone == null ? null : TimeParser.zone(zone),
                            console.clock().instant());
            filter.put("since", from.truncatedTo(ChronoUnit.SECONDS).toString());
            new Follower(server.backend(console), console::note)
                    .follow(Route.COMPLETION_STREAM, filter, (event, data) -> onEvent(event, data, view));
        }
        return Exit.OK;
    }

    private void noteWhatIsMissing(JsonNode runs) {
        if (runs.has("recordsSince") && files.isEmpty()) {
            console.note("PARTIAL: runs are on record only from "
                    + runs.path("recordsSince").asText());
        }
        runs.path("notes").forEach(note -> console.note("PARTIAL: " + note.asText()));
    }

    private boolean onEvent(String event, JsonNode data, CompletionsView view) {
        if (event.equals("completion")) {
            view.printNext(data, output.format, console.out());
            printed++;
        } else if (event.equals("unavailable") && !data.path("detail").asText().equals(trouble)) {
            trouble = data.path("detail").asText();
            console.note(trouble);
        } else if (event.equals("freshness") && data.path("stale").asBoolean() != stale) {
            stale = !stale;
            console.note(stale ? "STALE: runs that end now will be announced late" : "live again");
        }
        // This flushes, and notices a pipe that was closed.
        return !console.out().checkError() && printed < limit;
    }
}
