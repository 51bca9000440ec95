package io.podledger.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Route;
import io.podledger.cli.client.ServerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.OutputOptions;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "budgets",
        description = "Show what each team has spent of its budget, and when it will run out.",
        footer = {"Example:", "  podledger budgets"})
public final class BudgetsCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ServerOptions server;

    public BudgetsCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        JsonNode answer = server.backend(console).get(Route.BUDGETS, Map.of());
        output.format.print(answer, new BudgetsView(), console.out());
        answer.path("notes").forEach(note -> console.note("PARTIAL: " + note.asText()));
        if (answer.path("items").isEmpty()) {
            console.note("no team has a budget: they are given in serve's --teams file");
        }
        return Exit.OK;
    }
}
