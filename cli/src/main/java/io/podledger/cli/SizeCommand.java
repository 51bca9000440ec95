package io.podledger.cli;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.cli.render.SizeView;
import io.podledger.ingest.file.Input;
import io.podledger.model.Amount;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.internal.kind.spark.SparkFamily;
import io.podledger.model.read.Manifests;
import io.podledger.model.rules.PodCharge;
import io.podledger.model.rules.SparkSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "size",
        description = "Show what Spark will request for an application. Needs nothing running.",
        footer = {"Example:", "  podledger size -f examples/nightly-etl.yaml"})
final class SizeCommand implements Callable<Integer> {
    private sealed interface Item {}

    /** The minimum and maximum are for dynamic allocation; no maximum there means unbounded. */
    private record Sized(
            String namespace,
            String name,
            String group,
            String kind,
            Amount driver,
            Amount executor,
            int executors,
            @Nullable Integer minExecutors,
            @Nullable Integer maxExecutors,
            Amount total,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean capped)
            implements Item {}

    private record Refused(
            String namespace,
            String name,
            String group,
            String kind,
            String error,
            @JsonIgnore String place) implements Item {}

    private final Console console;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            arity = "1..*",
            required = true,
            description = "SparkApplications or schedules; - is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "For manifests that name none. Default: default")
    private String namespace = "default";

    @Mixin
    private OutputOptions output;

    SizeCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        var items = new ArrayList<Item>();
        for (Input input : console.inputs(files)) {
            input.read(namespace, entry -> size(entry).ifPresent(items::add));
        }
        if (items.isEmpty()) {
            throw Failure.badInput(
                    "there is no SparkApplication or ScheduledSparkApplication in " + String.join(", ", files));
        }
        output.format.print(Json.tree(Map.of("items", items)), new SizeView(), console.out());
        int exit = Exit.OK;
        for (Item item : items) {
            if (item instanceof Refused refused) {
                console.note(refused.place + ": " + refused.namespace + "/" + refused.name + ": " + refused.error);
                exit = Exit.NEGATIVE;
            }
        }
        return exit;
    }

    private static Optional<Item> size(Manifests.Entry entry) {
        KubeObject object = entry.object();
        try {
            return SparkFamily.sizeOf(object).map(size -> sized(object, size));
        } catch (ProblemException e) {
            return Optional.of(new Refused(
                    object.meta().namespace(),
                    object.meta().name(),
                    object.kind().group(),
                    object.kind().kind(),
                    e.problem().toString(),
                    entry.placeOf(e.problem())));
        }
    }

    private static Item sized(KubeObject object, SparkSize size) {
        SparkSize.Executors executors = size.executors();
        Amount total = size.with(executors.initial());
        return new Sized(
                object.meta().namespace(),
                object.meta().name(),
                object.kind().group(),
                object.kind().kind(),
                PodCharge.of(size.driver()).amount().without(Amount.PODS).capped(),
                PodCharge.of(size.executor()).amount().without(Amount.PODS).capped(),
                executors.initial(),
                executors.dynamic() ? executors.min() : null,
                executors.dynamic() && executors.max() != SparkSize.Executors.UNBOUNDED ? executors.max() : null,
                total.capped(),
                size.with(Math.max(1, executors.initial())).exceedsCap());
    }
}
