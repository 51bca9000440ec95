package io.podledger.api.route;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.StrictValidation;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.facts.KubeObject;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manifests that a fit question is about. Kinds that make no pods or claims may stand beside them. */
public final class FitRequest {
    private static final int MOST = 100;

    private FitRequest() {}

    /** Those that make pods come first. */
    public static List<Manifests.Entry> all(
            SubmittedManifests submitted, String source, @Nullable String namespace, boolean strict) {
        List<Manifests.Entry> entries = Stream.concat(submitted.entries().stream(), submitted.claims().stream())
                .toList();
        if (entries.isEmpty()) {
            throw Failure.badInput(
                    source + " holds no job, schedule, workload, pod or claim" + submitted.whatWasFound());
        } else if (entries.size() > MOST) {
            throw Failure.badInput(source + " may hold at most " + MOST + " jobs, workloads and claims");
        }
        return checked(entries, source, namespace, strict);
    }

    private static List<Manifests.Entry> checked(
            List<Manifests.Entry> entries, String source, @Nullable String namespace, boolean strict) {
        String expected =
                requireNonNullElse(namespace, entries.get(0).object().meta().namespace());
        var names = new HashSet<AppRef>();
        for (Manifests.Entry entry : entries) {
            KubeObject object = entry.object();
            AppRef name = AppRef.of(object.kind(), object.meta().name());
            Optional<String> objection = strict ? StrictValidation.objectionTo(entry) : Optional.empty();
            if (objection.isPresent()) {
                throw Failure.badInput(entry.source() + ": " + objection.get());
            } else if (object.problem() != null) {
                throw Failure.badInput(entry.placeOf(object.problem()) + ": " + object.problem());
            } else if (!expected.equals(object.meta().namespace())) {
                throw Failure.badInput(
                        source + " is for namespace " + object.meta().namespace() + ", not " + expected);
            } else if (!names.add(name)) {
                throw Failure.badInput(source + " holds " + name + " twice");
            }
        }
        return entries;
    }
}
