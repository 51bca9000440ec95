package io.podledger.aggregate.admission;

import static java.math.BigInteger.ZERO;

import io.podledger.aggregate.admission.FitAnswer.Start;
import io.podledger.kinds.kueue.FlavorFacts;
import io.podledger.kinds.kueue.KueueFamily;
import io.podledger.kinds.kueue.QueueFacts;
import io.podledger.kinds.kueue.QuotaTree;
import io.podledger.kinds.kueue.QuotaTree.Slot;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import io.podledger.model.facts.Placement;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a flavor for each set of a job's pods in one ClusterQueue, in Kueue's order. What would start is then in use in the tree. */
record FlavorAssigner(QuotaTree.Node queue, Function<String, Optional<FlavorFacts>> flavors) {

    private static final int MOST_WAYS = 10_000;

    /** What some pods ask of one group of resources, and the flavors that suit them. */
    private record Choice(Amount asked, List<String> flavors) {
        /** In each flavor, with what is taken there already. */
        Stream<Map<Slot, BigInteger>> needs(Map<Slot, BigInteger> taken) {
            return flavors.stream().map(flavor -> {
                var needs = new LinkedHashMap<Slot, BigInteger>();
                asked.asMap()
                        .forEach((key, value) -> needs.put(
                                new Slot(flavor, key), value.add(taken.getOrDefault(new Slot(flavor, key), ZERO))));
                return needs;
            });
        }
    }

    /** Pods that get the same flavors. */
    record Request(Amount amount, Placement placement) {}

    record Outcome(Start start, String reason, List<String> flavors, boolean borrows, Amount shortfall) {}

    /** What one resource lacks in the flavor that comes nearest. The slot is absent if no flavor suits. */
    private record Lack(@Nullable Slot slot, BigInteger needs, BigInteger room, Amount shortfall) {}

    Outcome assign(List<Request> requests) {
        Set<String> covered = queue.slots().stream().map(Slot::key).collect(Collectors.toSet());
        Optional<String> uncovered = requests.stream()
                .flatMap(request -> request.amount.asMap().keySet().stream())
                .filter(key -> !covered.contains(key) && !key.equals(Amount.PODS))
                .findFirst();
        if (uncovered.isPresent()) {
            return not(
                    Start.NEVER,
                    "ClusterQueue " + queue.name + " has no quota of " + Units.name(uncovered.get()),
                    Amount.NONE);
        }
        var taken = new LinkedHashMap<Slot, BigInteger>();
        Lack now = firstLack(requests, queue::available, taken);
        if (now == null) {
            boolean borrows =
                    taken.entrySet().stream().anyMatch(one -> queue.borrowingDepth(one.getKey(), one.getValue()) > 0);
            taken.forEach(queue::use);
            return new Outcome(
                    Start.NOW,
                    "it would start now in ClusterQueue " + queue.name + (borrows ? ", on borrowed quota" : ""),
                    taken.keySet().stream().map(Slot::flavor).distinct().toList(),
                    borrows,
                    Amount.NONE);
        }
        if (anyAssignment(requests, queue::available)) {
            return new Outcome(
                    Start.UNKNOWN,
                    "it has room only if Kueue tries later flavors for some of its pods",
                    List.of(),
                    false,
                    Amount.NONE);
        }
        Lack ever = firstLack(requests, queue::most, new HashMap<>());
        return ever != null && !anyAssignment(requests, queue::most)
                ? not(Start.NEVER, describe(ever, "can have at most %s"), ever.shortfall)
                : not(
                        Start.WAITS,
                        describe(now, "has %s free") + (queue.facts().preempts() ? ", unless it preempts others" : ""),
                        now.shortfall);
    }

    /** Null if all have room, which is then among the taken. */
    private @Nullable Lack firstLack(
            List<Request> requests, Function<Slot, BigInteger> room, Map<Slot, BigInteger> taken) {
        return choicesOf(requests).stream()
                .map(choice -> take(choice, room, taken))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Kueue takes the first flavor that has room. After a failure it goes on from there, and so finds some of the other ways. */
    private boolean anyAssignment(List<Request> requests, Function<Slot, BigInteger> room) {
        List<Choice> choices = choicesOf(requests);
        return choices.stream()
                                .mapToDouble(choice -> Math.max(1.1, choice.flavors.size()))
                                .reduce(1, (one, other) -> one * other)
                        <= MOST_WAYS
                && anyAssignment(choices, room, Map.of());
    }

    private static boolean anyAssignment(
            List<Choice> choices, Function<Slot, BigInteger> room, Map<Slot, BigInteger> taken) {
        return choices.isEmpty()
                || choices.get(0)
                        .needs(taken)
                        .filter(needs -> lackOf(needs, room).isEmpty())
                        .anyMatch(needs -> {
                            var more = new HashMap<>(taken);
                            more.putAll(needs);
                            return anyAssignment(choices.subList(1, choices.size()), room, more);
                        });
    }

    private List<Choice> choicesOf(List<Request> requests) {
        return requests.stream()
                .flatMap(request -> queue.facts().groups().stream()
                        .map(group -> new Choice(
                                request.amount.only(group.resources().stream()
                                        .map(KueueFamily::keyOf)
                                        .toList()::contains),
                                suiting(group, request.placement))))
                .filter(choice -> !choice.asked.isEmpty())
                .toList();
    }

    private @Nullable Lack take(Choice choice, Function<Slot, BigInteger> room, Map<Slot, BigInteger> taken) {
        Optional<Map<Slot, BigInteger>> chosen = choice.needs(taken)
                .filter(needs -> lackOf(needs, room).isEmpty())
                .min(Comparator.comparing(needs -> !queue.facts().avoidsBorrowing()
                        ? 0
                        : needs.entrySet().stream()
                                .mapToInt(one -> queue.borrowingDepth(one.getKey(), one.getValue()))
                                .max()
                                .orElse(0)));
        chosen.ifPresent(taken::putAll);
        return chosen.isPresent()
                ? null
                : choice.needs(taken)
                        .flatMap(needs -> lackOf(needs, room).stream())
                        .min(Comparator.comparingDouble(FlavorAssigner::shareLacking))
                        .orElse(new Lack(null, ZERO, ZERO, Amount.NONE));
    }

    private static Optional<Lack> lackOf(Map<Slot, BigInteger> needs, Function<Slot, BigInteger> room) {
        Amount shortfall = Amount.of(needs.entrySet().stream()
                .collect(Collectors.toMap(
                        one -> one.getKey().key(),
                        one -> one.getValue().subtract(room.apply(one.getKey())).max(ZERO))));
        return needs.entrySet().stream()
                .filter(one -> shortfall.get(one.getKey().key()).signum() > 0)
                .map(one -> new Lack(
                        one.getKey(), one.getValue(), room.apply(one.getKey()).max(ZERO), shortfall.capped()))
                .max(Comparator.comparingDouble(FlavorAssigner::shareLacking));
    }

    private static double shareLacking(Lack lack) {
        return 1 - lack.room.doubleValue() / lack.needs.doubleValue();
    }

    private List<String> suiting(QueueFacts.ResourceGroup group, Placement pod) {
        return group.flavors().stream()
                .map(QueueFacts.FlavorQuota::name)
                .filter(name ->
                        flavors.apply(name).map(flavor -> flavor.suits(pod)).orElse(true))
                .toList();
    }

    private String describe(Lack lack, String room) {
        Slot slot = lack.slot;
        return slot == null
                ? "no flavor of ClusterQueue " + queue.name + " suits its node selectors and tolerations"
                : "it needs %s %s of flavor %s, and ClusterQueue %s %s"
                        .formatted(
                                Units.human(slot.key(), lack.needs),
                                Units.name(slot.key()),
                                slot.flavor(),
                                queue.name,
                                room.replace("%s", Units.human(slot.key(), lack.room)));
    }

    private static Outcome not(Start start, String why, Amount shortfall) {
        return new Outcome(
                start,
                (start == Start.NEVER ? "it can never start: " : "it would wait: ") + why,
                List.of(),
                false,
                shortfall);
    }
}
