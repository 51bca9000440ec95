package io.podledger.aggregate.ledger;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Amount;
import io.podledger.model.Problem;
import io.podledger.model.quota.PodClass;
import io.podledger.model.rules.Declared;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The resources and priority classes that a namespace has used. Tenants choose these names, and each is repeated
 * through the namespace's totals and history. Without a bound, one tenant could grow an entry past what Kafka takes,
 * and so stop the books of all.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Vocabulary(List<String> resources, List<String> priorityClasses) {
    static final Vocabulary EMPTY = new Vocabulary(List.of(), List.of());

    static final int MAX_RESOURCES = 64;
    static final int MAX_PRIORITY_CLASSES = 32;
    static final Problem EXCEEDED = new Problem(
            "",
            "its namespace has used more than " + MAX_RESOURCES + " extended resources or " + MAX_PRIORITY_CLASSES
                    + " priority classes, and the rest are not counted");

    /** The longest that Kubernetes allows, with our prefix. */
    private static final int MAX_KEY_LENGTH = 326;

    /** Whether it has every name that an object brings. */
    boolean covers(@Nullable Holding holding, @Nullable Definition definition) {
        boolean covered = true;
        for (Amount amount : amounts(holding, definition)) {
            covered &= known(amount).size() == amount.size();
        }
        for (PodClass podClass : classes(holding, definition)) {
            covered &= has(podClass);
        }
        return covered;
    }

    private static List<Amount> amounts(@Nullable Holding holding, @Nullable Definition definition) {
        Declared declared = definition == null ? null : definition.declared();
        return List.of(
                holding == null ? Amount.NONE : holding.held(),
                declared == null ? Amount.NONE : declared.total(),
                definition == null ? Amount.NONE : definition.recurring());
    }

    private static List<PodClass> classes(@Nullable Holding holding, @Nullable Definition definition) {
        Declared declared = definition == null ? null : definition.declared();
        PodClass own = holding == null ? null : holding.podClass();
        return declared != null
                ? List.of(declared.driverClass(), declared.executorClass())
                : own == null ? List.of() : List.of(own);
    }

    /** With as many of an object's new names as there is room for. */
    Vocabulary learning(@Nullable Holding holding, @Nullable Definition definition) {
        Stream<Amount> amounts = amounts(holding, definition).stream();
        Stream<PodClass> classes = classes(holding, definition).stream();
        List<String> keys = grown(
                resources,
                amounts.flatMap(amount -> amount.asMap().keySet().stream())
                        .filter(key -> !hasResource(key) && key.length() <= MAX_KEY_LENGTH),
                MAX_RESOURCES);
        List<String> names = grown(
                priorityClasses,
                classes.filter(podClass -> !has(podClass)).map(podClass -> requireNonNull(podClass.priorityClass())),
                MAX_PRIORITY_CLASSES);
        return new Vocabulary(keys, names);
    }

    Amount known(Amount amount) {
        return amount.only(this::hasResource);
    }

    PodClass known(PodClass podClass) {
        return has(podClass)
                ? podClass
                : new PodClass(podClass.terminating(), podClass.bestEffort(), null, podClass.crossNamespace());
    }

    private boolean hasResource(String key) {
        return (!key.contains("/") && !key.contains(".hugepages-")) || resources.contains(key);
    }

    private boolean has(PodClass podClass) {
        return podClass.priorityClass() == null || priorityClasses.contains(podClass.priorityClass());
    }

    private static List<String> grown(List<String> known, Stream<String> more, int most) {
        List<String> added = more.distinct().limit(most - known.size()).toList();
        return added.isEmpty()
                ? known
                : Stream.concat(known.stream(), added.stream()).toList();
    }
}
