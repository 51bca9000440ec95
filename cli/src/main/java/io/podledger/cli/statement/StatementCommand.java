package io.podledger.cli.statement;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.cli.client.ServerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.report.ReportView;
import io.podledger.cli.report.ShareOptions;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "statement",
        description =
                "Close a month, with a page for each team; or check that the books still give one that was closed.",
        footer = {
            "Examples:",
            "  podledger statement --month 2026-11 --out 2026-11 --share-idle --share-namespaces kube-system",
            "  podledger statement --check 2026-11"
        })
public final class StatementCommand implements Callable<Integer> {
    private final Console console;

    @Option(
            names = "--month",
            paramLabel = "MONTH",
            description = "The month to close, such as 2026-11 or last-month, in the zone of the prices.")
    private @Nullable String month;

    @Option(names = "--out", paramLabel = "DIR", description = "The directory to write the statement to.")
    private @Nullable Path out;

    @Mixin
    private ShareOptions shares;

    @Option(
            names = "--check",
            paramLabel = "DIR",
            description = "Exit 1 unless the books still give that statement, by its own prices and teams.")
    private @Nullable Path check;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ServerOptions server;

    public StatementCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (check == null && month != null && out != null) {
            return close(month, new StatementFolder(out));
        } else if (check != null
                && month == null
                && out == null
                && shares.parameters().isEmpty()) {
            return check(new StatementFolder(check));
        }
        throw Failure.badInput("give --month and --out to close a month, or only --check to check one");
    }

    private int close(String wanted, StatementFolder folder) {
        folder.requireNone();
        Map<String, String> parameters = shares.parameters();
        parameters.put("month", wanted);
        JsonNode statement = server.backend(console).post(Route.STATEMENT, parameters, Json.write(Map.of()));
        folder.write(statement);
        output.format.print(statement, new StatementView(), console.out());
        ReportView.caveats(statement.get("report")).forEach(console::note);
        return Exit.OK;
    }

    private int check(StatementFolder folder) {
        JsonNode closed = folder.read();
        JsonNode now = server.backend(console)
                .post(
                        Route.STATEMENT,
                        Question.parameters(
                                "month",
                                closed.path("month").asText(),
                                "shareIdle",
                                closed.path("shareIdle").asText(),
                                "shareNamespaces",
                                closed.path("shareNamespaces")
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .collect(Collectors.joining(","))),
                        Json.write(Map.of("prices", closed.path("prices"), "teams", closed.path("teams"))));
        Adjustments found = Adjustments.between(closed, now);
        output.format.print(Json.tree(found), new AdjustmentsView(), console.out());
        return found.unchanged() ? Exit.OK : Exit.NEGATIVE;
    }
}
