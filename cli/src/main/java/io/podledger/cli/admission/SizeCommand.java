package io.podledger.cli.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.admission.AdmissionDefaults;
import io.podledger.aggregate.billing.HourlyCost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import io.podledger.cli.option.KindsOption;
import io.podledger.cli.option.OutputOptions;
import io.podledger.cli.option.TermsOptions;
import io.podledger.cli.option.ValidateOption;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.StrictValidation;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.kinds.spark.SparkPods;
import io.podledger.kinds.spi.ExecutorCounts;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.OtherFacts;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "size",
        description =
                "Show the pods that a job will ask for. Needs nothing running. Exits 1 for one that is not valid, 3 if a size cannot be known.",
        footer = {"Example:", "  podledger size -f examples/nightly-etl.yaml"})
public final class SizeCommand implements Callable<Integer> {
    private sealed interface Item {}

    /** The spark part is absent for other kinds. */
    private record Sized(
            String namespace,
            String name,
            String group,
            String kind,
            @JsonUnwrapped @Nullable Spark spark,
            Amount total,
            List<Pods> podSets,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> leftOut,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean capped,
            @Nullable HourlyCost hourlyCost)
            implements Item {}

    /** The amount is that of one pod. */
    private record Pods(String name, long count, Amount amount) {}

    /** The minimum and maximum are for dynamic allocation; no maximum there means unbounded. */
    private record Spark(
            Amount driver,
            Amount executor,
            int executors,
            @Nullable Integer minExecutors,
            @Nullable Integer maxExecutors) {}

    /** It says why. */
    private record Unknown(String namespace, String name, String group, String kind, String unknown) implements Item {}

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
            description = "Jobs, schedules, workloads or pods; - is standard input.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            description = "The namespace of manifests that name none. Default: default")
    private String namespace = "default";

    @Mixin
    private OutputOptions output;

    @Mixin
    private KindsOption kinds;

    @Mixin
    private ValidateOption validate;

    @Option(names = "--prices", paramLabel = "FILE", description = "Hourly rates, to say what each costs.")
    private @Nullable Path pricesFile;

    public SizeCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        var submitted = new SubmittedManifests(namespace);
        kinds.inputs(console, files).forEach(input -> input.readInto(submitted));
        List<KubeObject> rest =
                submitted.rest().stream().map(Manifests.Entry::object).toList();
        Prices prices = pricesFile == null ? null : TermsOptions.pricesIn(pricesFile);
        if (prices != null && prices.rates().stream().anyMatch(rate -> rate.ofANode() != null)) {
            console.note(
                    "the price of a whole node cannot be split without the node, so this goes by the other rates: `podledger fit` has the nodes");
        }
        List<Item> items = wanted(submitted.entries()).stream()
                .map(entry -> size(entry, AdmissionDefaults.of(rest), prices))
                .toList();
        if (items.isEmpty()) {
            throw Failure.badInput("there is no job, schedule, workload or pod in " + String.join(", ", files)
                    + submitted.whatWasFound());
        }
        output.format.print(Json.tree(Map.of("items", items)), new SizeView(), console.out());
        rest.stream().filter(OtherFacts::isNotUnderstood).forEach(one -> console.note(OtherFacts.doubtOf(one)));
        int exit = Exit.OK;
        for (Item item : items) {
            if (item instanceof Refused refused) {
                console.note(refused.place + ": " + refused.namespace + "/" + refused.name + ": " + refused.error);
                exit = Exit.NEGATIVE;
            } else if (item instanceof Unknown unknown) {
                console.note(unknown.namespace + "/" + unknown.name + ": its size cannot be known: " + unknown.unknown);
                exit = exit == Exit.OK ? Exit.CANNOT_TELL : exit;
            }
        }
        return exit;
    }

    /** Programs rely on it that Kubernetes' own kinds are passed over beside a Spark application. */
    private List<Manifests.Entry> wanted(List<Manifests.Entry> entries) {
        if (entries.stream()
                .noneMatch(entry -> SparkPods.isSpark(AppRef.of(entry.object().kind(), "")))) {
            return entries;
        }
        List<Manifests.Entry> custom = entries.stream()
                .filter(entry -> entry.object().kind().group().contains("."))
                .toList();
        if (custom.size() < entries.size()) {
            console.note("pods, Jobs and workloads beside a Spark application are passed over: size them apart");
        }
        return custom;
    }

    private Item size(Manifests.Entry entry, AdmissionDefaults defaults, @Nullable Prices prices) {
        KubeObject object = entry.object();
        Meta meta = object.meta();
        GroupKind kind = object.kind();
        Optional<String> objection = validate.strict ? StrictValidation.objectionTo(entry) : Optional.empty();
        if (objection.isPresent()) {
            return new Refused(
                    meta.namespace(), meta.name(), kind.group(), kind.kind(), objection.get(), entry.source());
        }
        try {
            Submission submission = Kinds.submitterOf(object)
                    .orElseThrow(() -> new ProblemException(requireNonNull(object.problem())))
                    .submissionOf(object);
            return submission.unknown() == null
                    ? sized(meta, kind, submission, defaults, prices)
                    : new Unknown(meta.namespace(), meta.name(), kind.group(), kind.kind(), submission.unknown());
        } catch (ProblemException e) {
            return new Refused(
                    meta.namespace(),
                    meta.name(),
                    kind.group(),
                    kind.kind(),
                    e.problem().toString(),
                    entry.placeOf(e.problem()));
        }
    }

    private Item sized(
            Meta meta, GroupKind kind, Submission submission, AdmissionDefaults defaults, @Nullable Prices prices) {
        Function<PodSet, Amount> each = set -> defaults.pod(set.spec()).amount();
        List<Pods> sets = submission.podSets().stream()
                .map(set -> new Pods(
                        set.name(),
                        set.count(),
                        each.apply(set).without(Amount.PODS).capped()))
                .toList();
        ExecutorCounts executors = submission.executors();
        Spark spark = executors == null
                ? null
                : new Spark(
                        sets.get(0).amount,
                        sets.get(1).amount,
                        executors.initial(),
                        executors.dynamic() ? executors.min() : null,
                        executors.dynamic() && executors.max() != ExecutorCounts.UNBOUNDED ? executors.max() : null);
        Amount claims = submission.claims().stream().map(Volume::amount).reduce(Amount.NONE, Amount::plus);
        Amount total = submission.peak(each).plus(claims);
        return new Sized(
                meta.namespace(),
                meta.name(),
                kind.group(),
                kind.kind(),
                spark,
                total.capped(),
                sets,
                Stream.concat(submission.leftOut().stream(), defaults.missingTemplates().stream())
                        .toList(),
                total.exceedsCap()
                        || submission.podSets().stream()
                                .anyMatch(set -> each.apply(set).exceedsCap()),
                prices == null
                        ? null
                        : HourlyCost.of(total, prices, console.clock().instant(), Map.of()));
    }
}
