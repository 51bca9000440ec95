package io.podledger.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.Route;
import io.podledger.cli.render.ReportView;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "report",
        description = "Add up core-hours, GiB-hours and every other resource over a window.",
        footer = {"Example:", "  podledger report --since 2026-03 --until 2026-04 --zone Europe/Berlin --group-by team"
        })
final class ReportCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private ReportOptions question;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ServerOptions server;

    ReportCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        JsonNode report = server.backend().get(Route.REPORT, question.parameters());
        output.format.print(report, new ReportView(), console.out());
        ReportView.caveats(report).forEach(console::note);
        return Exit.OK;
    }
}
