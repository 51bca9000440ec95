package io.podledger.cli.admission;

import static java.util.Objects.requireNonNullElse;

import io.podledger.api.route.FitRequest;
import io.podledger.api.route.Question;
import io.podledger.api.route.Route;
import io.podledger.api.table.Text;
import io.podledger.cli.client.ServerOptions;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.KindsOption;
import io.podledger.kinds.chart.Hook;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Failure;
import io.podledger.model.facts.KubeObject;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "release",
        description = "Give back what `fit --reserve` holds. Exits 1 if nothing was held.",
        footer = {"Example:", "  podledger release -f job.yaml"})
public final class ReleaseCommand implements Callable<Integer> {
    private final Console console;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            required = true,
            description = "The manifests that were reserved for; - is standard input.")
    private String file = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "The namespace of manifests that name none. Default: default")
    private @Nullable String namespace;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster to ask about, if there are several.")
    private @Nullable String cluster;

    @Mixin
    private ServerOptions server;

    @Mixin
    private KindsOption kinds;

    public ReleaseCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        var submitted = new SubmittedManifests(requireNonNullElse(namespace, "default"));
        kinds.inputs(console, List.of(file)).get(0).readInto(submitted);
        int exit = Exit.NEGATIVE;
        for (Manifests.Entry entry : FitRequest.all(submitted, file, namespace, false)) {
            KubeObject object = entry.object();
            if (!Kinds.takesRoom(object) || Hook.of(entry.submitted()).isPresent()) {
                continue;
            }
            try {
                server.backend(console)
                        .delete(
                                Route.RELEASE,
                                Question.parameters(
                                        "cluster",
                                        cluster,
                                        "ns",
                                        object.meta().namespace(),
                                        "kind",
                                        object.kind(),
                                        "name",
                                        object.meta().name()));
                console.out()
                        .println(Text.printable("released " + object.kind().kind() + " "
                                + object.meta().namespace() + "/"
                                + object.meta().name()));
                exit = Exit.OK;
            } catch (Failure e) {
                if (e.cause() != Failure.Cause.NOT_FOUND) {
                    throw e;
                }
                console.note(String.valueOf(e.getMessage()));
            }
        }
        return exit;
    }
}
