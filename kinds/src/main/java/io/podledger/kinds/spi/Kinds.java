package io.podledger.kinds.spi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Recent;
import io.podledger.model.Subtypes;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.KubeObject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The registry: every kind of every {@link KindFamily}. */
public final class Kinds {
    public static final List<KindSpec<?>> ALL =
            ServiceLoader.load(KindFamily.class, Kinds.class.getClassLoader()).stream()
                    .flatMap(family -> family.get().kinds().stream())
                    .toList();

    private static final Map<GroupKind, KindSpec<?>> BY_NAME =
            ALL.stream().collect(Collectors.toMap(KindSpec::groupKind, kind -> kind));

    private static final Recent<String, Optional<GroupKind>> COUNTED_BY = new Recent<>(
            256,
            key -> ALL.stream()
                    .filter(kind -> isCounted(kind.groupKind()) && kind.countsAgainst(key))
                    .findFirst()
                    .map(KindSpec::groupKind));

    /** Tells the codecs which facts there are. */
    public static final class FactTypes implements Subtypes.Registry {
        @Override
        public List<Class<?>> implementing(Class<?> type) {
            return type == Facts.class
                    ? Stream.<Class<?>>concat(ALL.stream().map(KindSpec::factsType), Stream.of(OtherFacts.class))
                            .distinct()
                            .toList()
                    : List.of();
        }
    }

    private Kinds() {}

    public static Optional<KindSpec<?>> find(GroupKind kind) {
        return Optional.ofNullable(BY_NAME.get(kind));
    }

    /** For one that is known to be built in. */
    public static KindSpec<?> get(GroupKind kind) {
        return find(kind).orElseThrow();
    }

    /** The kind that an object says it is, if that is built in. */
    public static Optional<KindSpec<?>> find(JsonNode object) {
        return find(GroupKind.ofApiVersion(
                object.path("apiVersion").asText(), object.path("kind").asText()));
    }

    /** Those that have any of the traits. */
    public static List<GroupKind> with(Trait... traits) {
        return ALL.stream()
                .filter(kind -> Stream.of(traits).anyMatch(kind::has))
                .map(KindSpec::groupKind)
                .toList();
    }

    public static boolean has(GroupKind kind, Trait trait) {
        KindSpec<?> known = BY_NAME.get(kind);
        return known != null && known.has(trait);
    }

    /** With those that users declare, which are all runs that declare their size. */
    public static boolean mayHave(GroupKind kind, Trait trait) {
        return BY_NAME.containsKey(kind)
                ? has(kind, trait)
                : trait == Trait.APPLICATION || trait == Trait.DECLARES || trait == Trait.RUNS;
    }

    /** An object of a declared kind may be so broken that it has no facts to know it by. */
    public static boolean makesPods(KubeObject object) {
        return submitterOf(object).isPresent()
                || (object.facts() == null && find(object.kind()).isEmpty());
    }

    /** It makes pods, or is a claim. */
    public static boolean takesRoom(KubeObject object) {
        return makesPods(object) || has(object.kind(), Trait.CLAIM);
    }

    /** What ingest adds to its objects. */
    public static List<Join> joinsOf(GroupKind kind) {
        return Stream.concat(
                        find(kind).stream().flatMap(known -> known.joins().stream()),
                        Stream.of(Join.THROUGH_A_POD)
                                .filter(join -> kind.equals(GroupKind.POD) || mayHave(kind, Trait.APPLICATION)))
                .toList();
    }

    /** Whether its applications have completions, where those kinds are followed. */
    public static boolean hasRuns(GroupKind kind, Predicate<GroupKind> followed) {
        return kind.equals(GroupKind.SPARK_SUBMIT) || (followed.test(kind) && mayHave(kind, Trait.RUNS));
    }

    /** The rules by which an object is sized. Empty for a kind that makes no pods, or does not say how many. */
    public static Optional<KindSpec<?>> submitterOf(KubeObject object) {
        return find(object.kind())
                .or(() -> Optional.ofNullable(object.facts()).map(facts -> rulesOf(object)))
                .filter(KindSpec::canBeSubmitted);
    }

    public static Contribution contributionOf(KubeObject object) {
        if (object.facts() != null) {
            return rulesOf(object).contributionOf(object);
        }
        return mayHave(object.kind(), Trait.APPLICATION)
                ? Contribution.defining(
                        Definition.of(AppRef.of(object.kind(), object.meta().name()), null, "Unreadable", null)
                                .describedBy(object.meta()))
                : Contribution.NONE;
    }

    public static Timeline timelineOf(KubeObject object) {
        return object.facts() == null ? Timeline.NONE : rulesOf(object).timelineOf(object);
    }

    /** What counts of a new version of an object. A stub says only that it is still there: what was last known of it stands. */
    public static KubeObject successorOf(Supplier<KubeObject> last, KubeObject object) {
        return object.facts() == null ? last.get() : rulesOf(object).successorOf(last, object);
    }

    /** What an object is once a manifest is applied to it. */
    public static KubeObject applied(@Nullable KubeObject live, KubeObject manifest) {
        return live == null || manifest.facts() == null
                ? manifest
                : rulesOf(manifest).applied(live, manifest);
    }

    /** The kind, other than pods, whose objects count against a quota's key. */
    public static Optional<GroupKind> countedBy(String quotaKey) {
        return COUNTED_BY.get(quotaKey);
    }

    /** One object, as a quota counts it. Pods are counted with what they hold. */
    public static Amount oneOf(GroupKind kind) {
        return isCounted(kind) ? Amount.of(requireNonNull(BY_NAME.get(kind)).countKey(), 1) : Amount.NONE;
    }

    private static boolean isCounted(GroupKind kind) {
        KindSpec<?> known = BY_NAME.get(kind);
        return known != null
                && !kind.equals(GroupKind.POD)
                && known.isNamespaced()
                && known.labelSelector().isEmpty();
    }

    /** For an object that has facts. Anyone may write to the log, and so pair a kind with the facts of another. */
    public static KindSpec<?> rulesOf(KubeObject object) {
        Facts facts = requireNonNull(object.facts());
        KindSpec<?> kind = BY_NAME.get(object.kind());
        if (kind != null && kind.factsType().isInstance(facts)) {
            return kind;
        }
        return facts instanceof SharedFacts shared
                ? shared.rulesAs(object.kind())
                : ALL.stream()
                        .filter(other -> other.factsType().isInstance(facts))
                        .findFirst()
                        .orElseThrow();
    }
}
