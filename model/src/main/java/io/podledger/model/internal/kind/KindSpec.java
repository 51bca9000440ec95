package io.podledger.model.internal.kind;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.internal.read.Field;
import io.podledger.model.internal.read.MetaReader;
import io.podledger.model.rules.Definition;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that podledger knows of one kind: where it is served, how it is read, and what its objects mean.
 *
 * @param reader throws ProblemException for an object that cannot be read
 * @param submission absent for a kind that {@code fit} cannot judge
 */
public record KindSpec<F extends Facts>(
        GroupKind groupKind,
        String version,
        String plural,
        Class<F> factsType,
        Function<Field, F> reader,
        Set<Trait> traits,
        BiFunction<Meta, F, Meaning> meaning,
        @Nullable Function<F, Submission> submission,
        BiFunction<Meta, F, Timeline> timeline) {

    /** A kind whose objects are stored, and mean nothing to the figures. */
    public static <F extends Facts> KindSpec<F> of(
            GroupKind groupKind, String version, String plural, Class<F> factsType, Function<Field, F> reader) {
        return new KindSpec<>(
                groupKind,
                version,
                plural,
                factsType,
                reader,
                Set.of(),
                (meta, facts) -> Meaning.NONE,
                null,
                (meta, facts) -> Timeline.NONE);
    }

    public KindSpec<F> meaning(BiFunction<Meta, F, Meaning> rule) {
        return new KindSpec<>(groupKind, version, plural, factsType, reader, traits, rule, submission, timeline);
    }

    /** Each object defines an application. */
    public KindSpec<F> defining(BiFunction<Meta, F, Definition> rule) {
        return meaning(rule.andThen(Meaning::defining)).with(Trait.APPLICATION);
    }

    /** The rule throws ProblemException for an object that cannot be sized. */
    public KindSpec<F> submitting(Function<F, Submission> rule) {
        return new KindSpec<>(groupKind, version, plural, factsType, reader, traits, meaning, rule, timeline);
    }

    /** It is asked only for an object that has changed in a gap. */
    public KindSpec<F> dated(BiFunction<Meta, F, Timeline> rule) {
        return new KindSpec<>(groupKind, version, plural, factsType, reader, traits, meaning, submission, rule);
    }

    public KindSpec<F> with(Trait trait) {
        var all = EnumSet.of(trait);
        all.addAll(traits);
        return new KindSpec<>(groupKind, version, plural, factsType, reader, all, meaning, submission, timeline);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public boolean canBeSubmitted() {
        return submission != null;
    }

    /** The key under which a ResourceQuota counts objects of this kind. */
    public String countKey() {
        return "count/" + plural + (groupKind.group().isEmpty() ? "" : "." + groupKind.group());
    }

    /** Reads an object, as a flagged stub if need be. Throws ProblemException only when it has no usable name. */
    public KubeObject read(JsonNode json, String defaultNamespace) {
        Field root = Field.root(json);
        Field metadata = root.get("metadata");
        Meta identity = MetaReader.identity(groupKind, !has(Trait.NAMESPACE), metadata, defaultNamespace);
        Meta meta = metadata.attempt(field -> MetaReader.read(identity, field));
        Facts facts = meta == null ? null : root.attempt(reader);
        return new KubeObject(groupKind, requireNonNullElse(meta, identity), facts, root.firstPassedOver());
    }

    /** Throws ProblemException for an object that cannot be read or sized. */
    public Submission submissionOf(KubeObject object) {
        Problem problem = object.problem();
        if (problem != null) {
            throw new ProblemException(problem);
        }
        return requireNonNull(submission).apply(factsType.cast(requireNonNull(object.facts())));
    }

    Meaning meaningOf(Meta meta, Facts facts) {
        return meaning.apply(meta, factsType.cast(facts));
    }

    Timeline timelineOf(KubeObject object) {
        return factsType.isInstance(object.facts())
                ? timeline.apply(object.meta(), factsType.cast(requireNonNull(object.facts())))
                : Timeline.NONE;
    }
}
