package io.podledger.api.route;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.chart.Hook;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.StrictValidation;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.model.Failure;
import io.podledger.model.Problem;
import io.podledger.model.facts.KubeObject;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manifests that a question about room is about: all of its input. */
public final class FitRequest {
    private static final int MOST_JUDGED = 200;
    private static final int MOST_IN_ALL = 2000;

    private FitRequest() {}

    /** Those that make pods or claims come first, and among them those that are no hooks. */
    public static List<Manifests.Entry> all(
            SubmittedManifests submitted, String source, @Nullable String namespace, boolean strict) {
        List<Manifests.Entry> judged = Stream.concat(submitted.entries().stream(), submitted.claims().stream())
                .sorted(Comparator.comparing(entry -> Hook.of(entry.submitted()).isPresent()))
                .toList();
        if (judged.isEmpty()) {
            throw Failure.badInput(
                    source + " holds no job, schedule, workload, pod or claim" + submitted.whatWasFound());
        } else if (judged.size() > MOST_JUDGED
                || judged.size() + submitted.rest().size() > MOST_IN_ALL) {
            throw Failure.badInput(source + " may hold at most " + MOST_JUDGED + " jobs, workloads and claims, and "
                    + MOST_IN_ALL + " objects");
        }
        String expected =
                requireNonNullElse(namespace, judged.get(0).object().meta().namespace());
        var names = new HashSet<List<Object>>();
        for (Manifests.Entry entry : judged) {
            KubeObject object = entry.object();
            Optional<String> objection = strict ? StrictValidation.objectionTo(entry) : Optional.empty();
            if (objection.isPresent()) {
                throw Failure.badInput(entry.source() + ": " + objection.get());
            }
            requireReadable(entry);
            if (!expected.equals(object.meta().namespace())) {
                throw Failure.badInput(
                        source + " is for namespace " + object.meta().namespace() + ", not " + expected);
            } else if (!names.add(List.of(object.reference(), Hook.of(entry.submitted())))) {
                throw Failure.badInput(source + " holds " + object.reference() + " twice");
            }
        }
        submitted.rest().forEach(FitRequest::requireReadable);
        return Stream.concat(judged.stream(), submitted.rest().stream()).toList();
    }

    private static void requireReadable(Manifests.Entry entry) {
        Problem problem = entry.object().problem();
        if (problem != null) {
            throw Failure.badInput(entry.placeOf(problem) + ": " + problem);
        }
    }
}
