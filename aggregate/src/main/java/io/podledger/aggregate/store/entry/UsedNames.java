package io.podledger.aggregate.store.entry;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Problem;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The resources and priority classes that a namespace has used. Tenants choose these names, and each is repeated
 * through the namespace's totals and history. Without a bound, one tenant could grow an entry past what Kafka takes,
 * and so stop the books of all.
 */
@Stored("resources priorityClasses")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record UsedNames(List<String> resources, List<String> priorityClasses) {
    public static final UsedNames EMPTY = new UsedNames(List.of(), List.of());
    public static final int MAX_RESOURCES = 64;
    public static final int MAX_PRIORITY_CLASSES = 32;

    /** A report on the namespace has a column for every resource that it has ever had. */
    public static final int MAX_RESOURCES_EVER = 1024;

    public static final Problem EXCEEDED = new Problem(
            "",
            "its namespace has used more than " + MAX_RESOURCES + " extended resources or " + MAX_PRIORITY_CLASSES
                    + " priority classes, and the rest are not counted");

    /** The longest that Kubernetes allows, with our prefix. */
    private static final int MAX_KEY_LENGTH = 326;

    /**
     * What came of making room for an object's names.
     *
     * @param used the namespace's names from now on
     * @param allowed those that the object may use; absent if there is room for all
     */
    public record Admitted(UsedNames used, @Nullable UsedNames allowed) {}

    /** Whether it has those names as it is. The resources are all that were ever used, so a longer list does not tell which are in use. */
    public boolean hasRoomFor(List<Amount> amounts, List<PodClass> classes) {
        return (resources.size() <= MAX_RESOURCES ? this : new UsedNames(List.of(), priorityClasses))
                .covers(amounts, classes);
    }

    /** Takes in as many of those names as there is room for, in place of those that nothing in the namespace has any more. */
    public Admitted admit(List<Amount> amounts, List<PodClass> classes, Amount inUse, QuotaUse quotaUse) {
        UsedNames allowed = learning(amounts, classes);
        if (resources.size() > MAX_RESOURCES || !allowed.covers(amounts, classes)) {
            allowed = onlyIn(inUse, quotaUse).learning(amounts, classes);
        }
        List<String> ever = grown(
                resources, allowed.resources.stream().filter(key -> !resources.contains(key)), MAX_RESOURCES_EVER);
        allowed =
                new UsedNames(allowed.resources.stream().filter(ever::contains).toList(), allowed.priorityClasses);
        return new Admitted(
                new UsedNames(ever, allowed.priorityClasses), allowed.covers(amounts, classes) ? null : allowed);
    }

    public Amount restrict(Amount amount) {
        return amount.only(this::has);
    }

    public PodClass restrict(PodClass podClass) {
        return has(podClass)
                ? podClass
                : new PodClass(
                        podClass.terminating(),
                        podClass.bestEffort(),
                        null,
                        podClass.crossNamespace(),
                        podClass.claim());
    }

    private UsedNames onlyIn(Amount inUse, QuotaUse quotaUse) {
        Set<String> classes = quotaUse.shares().stream()
                .map(share -> share.podClass().priorityClass())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return new UsedNames(
                resources.stream().filter(inUse.asMap()::containsKey).toList(),
                priorityClasses.stream().filter(classes::contains).toList());
    }

    private boolean covers(List<Amount> amounts, List<PodClass> classes) {
        boolean covered = true;
        for (Amount amount : amounts) {
            for (int i = 0; i < amount.size(); i++) {
                covered &= has(amount.keyAt(i));
            }
        }
        for (PodClass podClass : classes) {
            covered &= has(podClass);
        }
        return covered;
    }

    /** With as many of the new names as there is room for. */
    private UsedNames learning(List<Amount> amounts, List<PodClass> classes) {
        Stream<String> newResources = amounts.stream()
                .flatMap(amount -> amount.asMap().keySet().stream())
                .filter(key -> !has(key) && key.length() <= MAX_KEY_LENGTH);
        Stream<String> newClasses = classes.stream()
                .filter(podClass -> !has(podClass))
                .map(podClass -> requireNonNull(podClass.priorityClass()));
        return new UsedNames(
                grown(resources, newResources, MAX_RESOURCES),
                grown(priorityClasses, newClasses, MAX_PRIORITY_CLASSES));
    }

    private boolean has(String key) {
        return (key.indexOf('/') < 0 && !key.contains(".hugepages-")) || resources.contains(key);
    }

    private boolean has(PodClass podClass) {
        return podClass.priorityClass() == null || priorityClasses.contains(podClass.priorityClass());
    }

    private static List<String> grown(List<String> known, Stream<String> more, int most) {
        return Stream.concat(known.stream(), more.distinct().limit(Math.max(0, most - known.size())))
                .toList();
    }
}
