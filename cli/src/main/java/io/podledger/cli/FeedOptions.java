package io.podledger.cli;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.podledger.cli.client.FileBackend;
import io.podledger.ingest.Feed;
import io.podledger.ingest.demo.DemoFeed;
import io.podledger.ingest.file.FileFeed;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.ingest.kube.KubernetesFeed;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import io.podledger.model.event.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to ingest. */
final class FeedOptions {
    record NamedFeed(String cluster, Feed feed) {}

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "Default: $KUBECONFIG, ~/.kube/config, or the in-cluster account.")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            description = "The kubeconfig's context. Default: its current one.")
    private @Nullable String context;

    @Option(names = "--namespaces", paramLabel = "NS", split = ",", description = "Watch only these. Default: all.")
    private List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Read manifests instead of a cluster; - is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--demo", description = "Run a simulated cluster instead of a real one.")
    private boolean demo;

    @Option(names = "--seed", paramLabel = "N", description = "Decides what happens in the demo. Default: 1")
    private long seed = 1;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "The cluster's name in the books. Default: the context's.")
    private @Nullable String cluster;

    @Option(
            names = "--team-label",
            paramLabel = "KEY",
            description = "The label of a pod, or else of its namespace, that names its team. Default: team")
    String teamLabel = Source.DEFAULT_TEAM_LABEL;

    /** Throws a Failure before anything has been started or stored. */
    NamedFeed open(Console console, MeterRegistry meters) {
        if (cluster != null && !Names.isValid(cluster)) {
            throw Failure.badInput("--cluster must be " + Names.RULE);
        }
        boolean real = kubeconfig != null || context != null || !namespaces.isEmpty();
        if (Stream.of(real, demo, !files.isEmpty()).filter(chosen -> chosen).count() > 1) {
            throw Failure.badInput(
                    "choose one source: --demo, --from, or a cluster (--kubeconfig, --context, --namespaces)");
        }
        if (demo) {
            return new NamedFeed(requireNonNullElse(cluster, "demo"), new DemoFeed(seed));
        } else if (!files.isEmpty()) {
            var feed = new FileFeed(console.inputs(files));
            feed.check();
            return new NamedFeed(requireNonNullElse(cluster, FileBackend.CLUSTER), feed);
        }
        List<String> watched = watched();
        Kubeconfig found = Kubeconfig.find(kubeconfig, context, console.environment());
        String name = requireNonNullElse(cluster, found.name());
        return new NamedFeed(name, new KubernetesFeed(found, name, watched, console.clock(), meters));
    }

    private @Nullable List<String> watched() {
        for (String namespace : namespaces) {
            if (!namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
                throw Failure.badInput("--namespaces: '" + namespace + "' is not a namespace's name");
            }
        }
        return namespaces.isEmpty()
                ? null
                : namespaces.stream().distinct().sorted().toList();
    }
}
