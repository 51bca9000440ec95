package io.podledger.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.Route;
import io.podledger.cli.render.StatusView;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description = "Show how fresh each cluster's books are. Exits 3 unless all are live.",
        footer = {"Example:", "  podledger status --server http://127.0.0.1:8080"})
final class StatusCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ServerOptions server;

    StatusCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        JsonNode status = server.backend(console).get(Route.STATUS, Map.of());
        output.format.print(status, new StatusView(), console.out());
        boolean stale = status.path("clusters")
                .valueStream()
                .anyMatch(cluster -> cluster.at("/freshness/stale").asBoolean());
        return status.path("ready").asBoolean()
                        && !stale
                        && status.path("problems").isEmpty()
                ? Exit.OK
                : Exit.CANNOT_TELL;
    }
}
