package io.podledger.kinds.training;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.model.facts.Resources;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** These kinds differ in the field that holds their roles, and in little else. */
final class TrainingReader {
    /** The roles that are made first. */
    private static final List<String> LEADERS = List.of("launcher", "master", "chief");

    /** The operator's settings can replace it, and Kueue does not count it. */
    private static final Resources WAIT_FOR_MASTER = Resources.of("50m", "10Mi", "100m", "20Mi");

    private TrainingReader() {}

    static BatchFacts read(Field job, String rolesField) {
        Field spec = job.get("spec");
        Field status = job.get("status");
        var succeeded = new HashMap<String, Long>();
        status.get("replicaStatuses")
                .map(role -> true, role -> role.get("succeeded").count(0))
                .forEach((role, count) -> succeeded.put(role.toLowerCase(Locale.ROOT), count));
        return BatchFacts.of(
                        spec,
                        own -> pods(own, rolesField, succeeded),
                        spec.at("/runPolicy/suspend").isTrue(),
                        BatchStatus.ofConditions(status.get("conditions"), Set.of("Succeeded"), Set.of("Failed"))
                                .startedAt(status.get("startTime").time()))
                .managedAs(spec.get("runPolicy"));
    }

    private static BatchPods pods(Field spec, String rolesField, Map<String, Long> succeeded) {
        List<Group> groups = spec.get(rolesField).require().map(role -> true, role -> role).entrySet().stream()
                .filter(role -> role.getValue().isPresent())
                .map(role -> {
                    String name = role.getKey().toLowerCase(Locale.ROOT);
                    long count = role.getValue()
                            .get("replicas")
                            .count(rolesField.startsWith("mpi") && name.equals("worker") ? 0 : 1);
                    return Group.of(name, role.getValue().get("template"), count)
                            .needing(count - succeeded.getOrDefault(name, 0L));
                })
                .sorted(Comparator.comparing((Group group) -> !LEADERS.contains(group.name()))
                        .thenComparing(Group::name))
                .toList();
        boolean waitForMaster = rolesField.startsWith("pytorch")
                && groups.stream().anyMatch(group -> group.name().equals("master"));
        return BatchPods.of(groups)
                .leavingOut(
                        !spec.at("/elasticPolicy/metrics").items().isEmpty(),
                        "the workers that its autoscaler adds, up to maxReplicas")
                .leavingOut(
                        waitForMaster
                                && groups.stream()
                                        .anyMatch(group ->
                                                group.name().equals("worker") && group.isSmallerThan(WAIT_FOR_MASTER)),
                        "the init container of 50m and 10Mi that the operator gives workers by default");
    }
}
