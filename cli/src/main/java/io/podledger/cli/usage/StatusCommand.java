package io.podledger.cli.usage;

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
        name = "status",
        description = "Show how fresh each cluster's books are. Exits 3 unless all are live.",
        footer = {"Example:", "  podledger status --server http://127.0.0.1:8080"})
public final class StatusCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ServerOptions server;

    public StatusCommand(Console console) {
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
