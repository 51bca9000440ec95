package io.podledger.aggregate.internal.books;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.ledger.Vocabulary;
import io.podledger.model.Amount;
import io.podledger.model.Problem;
import io.podledger.model.quota.PodClass;
import io.podledger.model.rules.Declared;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a namespace's {@link Vocabulary} within its bounds. */
final class Vocabularies {
    static final Vocabulary EMPTY = new Vocabulary(List.of(), List.of());
    static final int MAX_RESOURCES = 64;
    static final int MAX_PRIORITY_CLASSES = 32;

    /** An account's balance keeps every resource that it has ever had. */
    static final int MAX_RESOURCES_EVER = 1024;

    static final Problem EXCEEDED = new Problem(
            "",
            "its namespace has used more than " + MAX_RESOURCES + " extended resources or " + MAX_PRIORITY_CLASSES
                    + " priority classes, and the rest are not counted");

    /** The longest that Kubernetes allows, with our prefix. */
    private static final int MAX_KEY_LENGTH = 326;

    private Vocabularies() {}

    /** Makes room for an object's names. Returns null if there is room for all, and otherwise those that it may use. */
    static @Nullable Vocabulary admit(
            NamespaceBook book, @Nullable Holding holding, @Nullable Definition definition, Amount waiting) {
        List<Amount> amounts = amounts(holding, definition, waiting);
        return admit(book, amounts, classes(holding, definition));
    }

    static @Nullable Vocabulary admit(NamespaceBook book, List<Amount> amounts, List<PodClass> classes) {
        Vocabulary known = book.vocabulary;
        // The list of resources is of all that were ever used, so a longer one does not tell which are in use.
        if (covers(
                known.resources().size() <= MAX_RESOURCES ? known : new Vocabulary(List.of(), known.priorityClasses()),
                amounts,
                classes)) {
            return null;
        }
        Vocabulary allowed = learning(known, amounts, classes);
        if (known.resources().size() > MAX_RESOURCES || !covers(allowed, amounts, classes)) {
            allowed = learning(inUse(book), amounts, classes);
        }
        List<String> ever = grown(
                known.resources(),
                allowed.resources().stream().filter(key -> !known.resources().contains(key)),
                MAX_RESOURCES_EVER);
        book.vocabulary = new Vocabulary(ever, allowed.priorityClasses());
        allowed = new Vocabulary(
                allowed.resources().stream().filter(ever::contains).toList(), allowed.priorityClasses());
        return covers(allowed, amounts, classes) ? null : allowed;
    }

    private static Vocabulary inUse(NamespaceBook book) {
        Set<String> resources = book.figures
                .committed()
                .plus(book.figures.recurring())
                .plus(requireNonNullElse(book.waiting, Amount.NONE))
                .asMap()
                .keySet();
        Set<String> classes = book.quotaUse.shares().stream()
                .map(share -> share.podClass().priorityClass())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return new Vocabulary(
                book.vocabulary.resources().stream().filter(resources::contains).toList(),
                book.vocabulary.priorityClasses().stream()
                        .filter(classes::contains)
                        .toList());
    }

    /** Whether it has every name that an object brings. */
    private static boolean covers(Vocabulary known, List<Amount> amounts, List<PodClass> classes) {
        boolean covered = true;
        for (Amount amount : amounts) {
            for (int i = 0; i < amount.size(); i++) {
                covered &= has(known, amount.keyAt(i));
            }
        }
        for (PodClass podClass : classes) {
            covered &= has(known, podClass);
        }
        return covered;
    }

    /** With as many of an object's new names as there is room for. */
    private static Vocabulary learning(Vocabulary known, List<Amount> amounts, List<PodClass> classes) {
        Stream<String> resources = amounts.stream()
                .flatMap(amount -> amount.asMap().keySet().stream())
                .filter(key -> !has(known, key) && key.length() <= MAX_KEY_LENGTH);
        Stream<String> priorityClasses = classes.stream()
                .filter(podClass -> !has(known, podClass))
                .map(podClass -> requireNonNull(podClass.priorityClass()));
        return new Vocabulary(
                grown(known.resources(), resources, MAX_RESOURCES),
                grown(known.priorityClasses(), priorityClasses, MAX_PRIORITY_CLASSES));
    }

    static Amount within(Vocabulary known, Amount amount) {
        return amount.only(key -> has(known, key));
    }

    static Holding within(Vocabulary known, Holding holding) {
        return holding.map(amount -> within(known, amount), podClass -> within(known, podClass));
    }

    static Definition within(Vocabulary known, Definition definition) {
        return definition.map(amount -> within(known, amount), podClass -> within(known, podClass));
    }

    private static PodClass within(Vocabulary known, PodClass podClass) {
        return has(known, podClass)
                ? podClass
                : new PodClass(
                        podClass.terminating(),
                        podClass.bestEffort(),
                        null,
                        podClass.crossNamespace(),
                        podClass.claim());
    }

    private static List<Amount> amounts(@Nullable Holding holding, @Nullable Definition definition, Amount waiting) {
        Declared declared = definition == null ? null : definition.declared();
        return List.of(
                holding == null ? Amount.NONE : holding.held(),
                declared == null ? Amount.NONE : declared.total(),
                definition == null ? Amount.NONE : definition.recurring(),
                waiting);
    }

    private static List<PodClass> classes(@Nullable Holding holding, @Nullable Definition definition) {
        Declared declared = definition == null ? null : definition.declared();
        PodClass own = holding == null ? null : holding.podClass();
        return declared != null ? declared.classes() : own == null ? List.of() : List.of(own);
    }

    private static boolean has(Vocabulary known, String key) {
        return (key.indexOf('/') < 0 && !key.contains(".hugepages-"))
                || known.resources().contains(key);
    }

    private static boolean has(Vocabulary known, PodClass podClass) {
        return podClass.priorityClass() == null || known.priorityClasses().contains(podClass.priorityClass());
    }

    private static List<String> grown(List<String> known, Stream<String> more, int most) {
        return Stream.concat(known.stream(), more.distinct().limit(Math.max(0, most - known.size())))
                .toList();
    }
}
