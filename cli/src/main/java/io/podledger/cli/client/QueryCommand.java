package io.podledger.cli.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.api.route.Question;
import io.podledger.cli.option.ClusterOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.option.ReadOptions;
import io.podledger.cli.render.View;
import io.podledger.ingest.file.FileFeed;
import io.podledger.model.Failure;
import io.podledger.model.amount.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that asks about one cluster, of a server or of files. */
public abstract class QueryCommand implements Callable<Integer> {
    public final Console console;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "The namespace to ask about.")
    public @Nullable String namespace;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster to ask about, if there are several.")
    private @Nullable String cluster;

    @Mixin
    public OutputOptions output;

    @Mixin
    public ServerOptions server;

    @Option(
            names = "--from",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Answer from manifests, with nothing running; - is standard input.")
    public List<String> files = new ArrayList<>();

    @Mixin
    public ReadOptions reading;

    private @Nullable EachCluster clusters;

    public QueryCommand(Console console) {
        this.console = console;
    }

    public static void requirePositive(int limit) {
        if (limit < 1) {
            throw Failure.badInput("--limit must be at least 1");
        }
    }

    public final Backend backend() {
        return backend(List.of());
    }

    /** Of files, those labels are kept too. */
    public final Backend backend(List<String> asked) {
        if (files.isEmpty()) {
            return server.backend(console);
        }

        return new FileBackend(
                new FileFeed(reading.kinds.inputs(console, files), reading.messages()),
                ClusterOptions.checked(requireNonNullElse(cluster, FileBackend.CLUSTER)),
                console.clock(),
                console::note,
                reading.labels(asked));
    }

    /** The cluster, and those of the given names and values whose value is not null. */
    public final Map<String, String> parameters(@Nullable Object... namesAndValues) {
        Map<String, String> parameters = Question.parameters(namesAndValues);
        parameters.putAll(Question.parameters("cluster", cluster));
        return parameters;
    }

    /** Returns the exit code. */
    public final int inEachCluster(IntSupplier ask) {
        clusters = new EachCluster(console, output.format);
        return clusters.ask(cluster, one -> {
            cluster = one;
            return ask.getAsInt();
        });
    }

    /** Prints the answer, and then whatever should make its reader doubt it. */
    public final void print(JsonNode answer, View view) {
        requireNonNullElseGet(clusters, () -> new EachCluster(console, output.format))
                .print(answer, view);
        noteFreshness(answer, console);
        long unreadable = answer.path("items")
                .valueStream()
                .mapToLong(item -> item.path("unreadable").asLong())
                .sum();
        if (unreadable > 0 && files.isEmpty()) {
            console.note(Units.counted(unreadable, "object")
                    + " could not be read, and may be missing from the figures: see the rejected topic");
        }
    }

    public static void noteFreshness(JsonNode answer, Console console) {
        JsonNode freshness = answer.path("freshness");
        if (freshness.path("origin").asText().equals("simulated")) {
            console.note("this cluster is simulated: no figure is real");
        }
        if (freshness.path("stale").asBoolean()) {
            console.note("STALE: these are the last figures known, as of "
                    + freshness.path("asOf").asText() + "; `podledger status` says why");
        } else {
            freshness
                    .path("staleKinds")
                    .fieldNames()
                    .forEachRemaining(kind -> console.note("ingest may not read " + kind + ", so it is left out"));
        }
    }
}
