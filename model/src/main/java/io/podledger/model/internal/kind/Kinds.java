package io.podledger.model.internal.kind;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.internal.Subtypes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The registry: every kind of every {@link KindFamily}. */
public final class Kinds {
    public static final List<KindSpec<?>> ALL =
            ServiceLoader.load(KindFamily.class, Kinds.class.getClassLoader()).stream()
                    .flatMap(family -> family.get().kinds().stream())
                    .toList();

    private static final Map<GroupKind, KindSpec<?>> BY_NAME =
            ALL.stream().collect(Collectors.toMap(KindSpec::groupKind, kind -> kind));

    /** The one kind without which there are no books. */
    public static final GroupKind ESSENTIAL = with(Trait.ESSENTIAL).get(0);

    /** Tells the codecs which facts there are. */
    public static final class FactTypes implements Subtypes.Registry {
        @Override
        public List<Class<?>> implementing(Class<?> type) {
            return type == Facts.class
                    ? ALL.stream().<Class<?>>map(KindSpec::factsType).distinct().toList()
                    : List.of();
        }
    }

    private Kinds() {}

    public static Optional<KindSpec<?>> find(GroupKind kind) {
        return Optional.ofNullable(BY_NAME.get(kind));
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

    /** The kinds that {@code fit} can judge, in words. */
    public static String submittable() {
        List<String> names = ALL.stream()
                .filter(KindSpec::canBeSubmitted)
                .map(kind -> kind.groupKind().kind())
                .distinct()
                .toList();
        return String.join(", ", names.subList(0, names.size() - 1)) + " or " + names.get(names.size() - 1);
    }

    public static Meaning meaningOf(KubeObject object) {
        Facts facts = object.facts();
        KindSpec<?> kind = BY_NAME.get(object.kind());
        if (facts == null) {
            return kind == null || kind.has(Trait.APPLICATION)
                    ? Meaning.defining(Definitions.of(
                            AppRef.of(object.kind(), object.meta().name()), null, "Unreadable", null))
                    : Meaning.NONE;
        }
        // Anyone may write to the log, and so pair a kind with the facts of another.
        KindSpec<?> rules = kind != null && kind.factsType().isInstance(facts)
                ? kind
                : ALL.stream()
                        .filter(other -> other.factsType().isInstance(facts))
                        .findFirst()
                        .orElseThrow();
        return rules.meaningOf(object.meta(), facts);
    }

    public static Timeline timelineOf(KubeObject object) {
        return find(object.kind()).map(kind -> kind.timelineOf(object)).orElse(Timeline.NONE);
    }
}
