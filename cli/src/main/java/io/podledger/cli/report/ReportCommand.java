package io.podledger.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Route;
import io.podledger.cli.client.ServerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        description = "Add up core-hours, GiB-hours, every other resource and their cost over a window.",
        footer = {
            "Examples:",
            "  podledger report --since 2026-03 --until 2026-04 --zone Europe/Berlin --group-by team",
            "  podledger report --since 7d --team ml --group-by namespace,application --share-idle"
        })
public final class ReportCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private ReportOptions question;

    @Option(names = "--strict", description = "Exit 3 if any of the window was blind, or is not known.")
    private boolean strict;

    @Mixin
    private ReportOutput output;

    @Mixin
    private ServerOptions server;

    public ReportCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        return server.backend(console)
                .read(Route.REPORT, output.asking(question.parameters(output.format())), this::print);
    }

    private int print(JsonNode report) {
        output.print(report, new ReportView(), console.out());
        ReportView.caveats(report).forEach(console::note);
        boolean blind = report.path("coverage")
                .valueStream()
                .anyMatch(cluster -> !cluster.path("blindIntervals").isEmpty());
        return strict && (blind || report.path("partial").asBoolean()) ? Exit.CANNOT_TELL : Exit.OK;
    }
}
