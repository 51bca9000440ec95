package io.podledger.cli.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.api.route.Route;
import io.podledger.cli.client.Backend;
import io.podledger.cli.client.QueryCommand;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.usage.QueuesView;
import io.podledger.model.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "why",
        description = "Say why applications do not start: which quota refuses them, and who holds it.",
        footer = {"Examples:", "  podledger why", "  podledger why -n etl"})
public final class WhyCommand extends QueryCommand {
    @Option(names = "--limit", paramLabel = "N", description = "Rows in each table. Default: 10")
    private int limit = 10;

    public WhyCommand(Console console) {
        super(console);
    }

    @Override
    public Integer call() {
        return inEachCluster(this::ask);
    }

    private int ask() {
        requirePositive(limit);
        Backend backend = backend();
        var answer = (ObjectNode)
                (namespace == null ? refusing(backend) : backend.get(Route.REFUSED, parameters("ns", namespace)));
        QueuesView.ask(backend, parameters("namespace", namespace))
                .path("items")
                .valueStream()
                .filter(queue -> !queue.path("waiters").isEmpty() || hasStalledIn(answer))
                .forEach(queue -> answer.withArray("queues").add(queue));
        print(answer, new WhyView(limit));
        return Exit.OK;
    }

    private static boolean hasStalledIn(JsonNode answer) {
        return answer.path("stalled").valueStream().anyMatch(one -> one.has("waitsFor"));
    }

    /** The namespaces that refuse any. */
    private JsonNode refusing(Backend backend) {
        var all = (ObjectNode) backend.list(Route.NAMESPACES, parameters("sortBy", "pressure"), Integer.MAX_VALUE);
        if (all.get("items").valueStream().anyMatch(item -> !item.has("waiting"))) {
            throw Failure.unavailable("what applications want is not known until ingest is upgraded");
        }
        all.withArray("items").removeIf(item -> !item.has("refused"));
        return all;
    }
}
