package io.podledger.kinds.kueue;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.kueue.QueuedFacts.Stage;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PlacementReader;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.reader.SelectorReader;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Taint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads Kueue's kinds, in v1beta2 and in the versions before it. */
final class KueueReader {
    private KueueReader() {}

    static QueueFacts queue(Field queue) {
        Field spec = queue.get("spec");
        Field preemption = spec.get("preemption");
        return new QueueFacts(
                Stream.of("cohortName", "cohort", "parentName", "parent")
                        .map(name -> spec.get(name).text())
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                spec.get("resourceGroups")
                        .list(group -> new QueueFacts.ResourceGroup(
                                group.get("coveredResources").list(name -> name.fact("")),
                                group.get("flavors").list(KueueReader::quota))),
                SelectorReader.labels(spec.get("namespaceSelector")),
                !spec.get("namespaceSelector").isPresent(),
                spec.get("queueingStrategy").text("").equals("StrictFIFO"),
                isStopped(spec),
                Stream.of(spec, spec.get("admissionChecksStrategy"))
                        .anyMatch(
                                holder -> !holder.get("admissionChecks").items().isEmpty()),
                Stream.of("withinClusterQueue", "reclaimWithinCohort")
                        .anyMatch(
                                policy -> !preemption.get(policy).text("Never").equals("Never")),
                spec.at("/flavorFungibility/whenCanBorrow").text("").equals("TryNextFlavor"),
                queue.get("status").ifPresent(KueueReader::status));
    }

    static LocalQueueFacts localQueue(Field queue) {
        return new LocalQueueFacts(queue.at("/spec/clusterQueue").fact(""), isStopped(queue.get("spec")));
    }

    static FlavorFacts flavor(Field flavor) {
        Field spec = flavor.get("spec");
        List<Taint.Toleration> added = PlacementReader.tolerations(spec.get("tolerations"));
        return new FlavorFacts(
                spec.get("nodeLabels").strings(key -> true),
                PlacementReader.taints(spec.get("nodeTaints")).stream()
                        .filter(taint -> !taint.isToleratedBy(added))
                        .toList(),
                spec.get("topologyName").isPresent());
    }

    static QueuedFacts workload(Field workload) {
        Field spec = workload.get("spec");
        Field status = workload.get("status");
        Field admission = status.get("admission");
        Stage stage = isTrue(status, "Finished")
                ? Stage.FINISHED
                : admission.isPresent()
                        ? (isTrue(status, "Admitted") ? Stage.ADMITTED : Stage.RESERVED)
                        : spec.get("active").isPresent() && !spec.get("active").isTrue()
                                ? Stage.INACTIVE
                                : Stage.PENDING;
        boolean holds = stage == Stage.ADMITTED || stage == Stage.RESERVED;
        return new QueuedFacts(
                spec.get("queueName").fact(""),
                requests(spec, status),
                stage,
                holds ? admission.get("clusterQueue").text() : null,
                holds ? reserved(status) : Map.of(),
                stage == Stage.PENDING
                        ? condition(status, "QuotaReserved")
                                .map(found -> found.get("reason").reason())
                                .orElse(null)
                        : null);
    }

    /** For one that waits Kueue states them, with the LimitRanges' defaults and its own settings applied. */
    private static Amount requests(Field spec, Field status) {
        Amount written = spec.get("podSets").items().stream()
                .map(set -> KueueFamily.requestsOf(PodSpecReader.read(set.at("/template/spec"), null))
                        .times(set.get("count").count(1)))
                .reduce(Amount.NONE, Amount::plus);
        return status.get("resourceRequests").items().stream()
                .map(set -> KueueFamily.amountOf(set.get("resources").quantities()))
                .reduce(Amount::plus)
                .map(stated -> stated.max(written.only(Amount.PODS::equals)))
                .orElse(written);
    }

    private static Map<String, Amount> reserved(Field status) {
        var done = new HashMap<String, Long>();
        status.get("reclaimablePods")
                .items()
                .forEach(set ->
                        done.put(set.get("name").text("main"), set.get("count").count(0)));
        var byFlavor = new TreeMap<String, Amount>();
        for (Field set : status.at("/admission/podSetAssignments").items()) {
            long count = Math.max(1, set.get("count").count(1));
            long left = Math.max(0, count - done.getOrDefault(set.get("name").text("main"), 0L));
            Map<String, String> flavors = set.get("flavors").strings(resource -> true);
            set.get("resourceUsage")
                    .quantities()
                    .forEach((resource, used) -> byFlavor.merge(
                            flavors.getOrDefault(resource, ""),
                            KueueFamily.amountOf(Map.of(resource, used))
                                    .times(left)
                                    .dividedUp(count),
                            Amount::plus));
        }
        return Map.copyOf(byFlavor);
    }

    private static QueueFacts.FlavorQuota quota(Field flavor) {
        return new QueueFacts.FlavorQuota(
                flavor.get("name").fact(""),
                byResource(flavor, "nominalQuota"),
                byResource(flavor, "borrowingLimit"),
                byResource(flavor, "lendingLimit"));
    }

    private static QueueFacts.Status status(Field status) {
        Field flavors =
                status.get(status.get("flavorsReservation").isPresent() ? "flavorsReservation" : "flavorsUsage");
        var reserved = new TreeMap<String, Map<String, Quantity>>();
        flavors.items().forEach(flavor -> reserved.put(flavor.get("name").fact(""), byResource(flavor, "total")));
        return new QueueFacts.Status(
                condition(status, "Active")
                        .filter(found -> found.get("status").text("").equals("False"))
                        .map(found -> requireNonNullElse(found.get("reason").reason(), "Inactive"))
                        .orElse(null),
                status.get("pendingWorkloads").count(0),
                Map.copyOf(reserved));
    }

    private static Map<String, Quantity> byResource(Field flavor, String figure) {
        var figures = new TreeMap<String, Quantity>();
        for (Field resource : flavor.get("resources").items()) {
            if (resource.get(figure).isPresent()) {
                figures.put(resource.get("name").fact(""), resource.get(figure).quantity());
            }
        }
        return Map.copyOf(figures);
    }

    private static boolean isStopped(Field spec) {
        return !spec.get("stopPolicy").text("None").equals("None");
    }

    private static boolean isTrue(Field status, String type) {
        return condition(status, type)
                .filter(found -> found.get("status").text("").equals("True"))
                .isPresent();
    }

    private static Optional<Field> condition(Field status, String type) {
        return status.get("conditions").items().stream()
                .filter(one -> one.get("type").text("").equals(type))
                .findFirst();
    }
}
