package io.podledger.kinds.jobset;

import io.podledger.kinds.reader.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which of a JobSet's replicated jobs never overlap. One that waits for another to be Ready runs beside it. */
final class JobSetStages {
    /** With more, all are taken to overlap, which is never too little. */
    private static final int MOST = 64;

    private final List<Field> jobs;

    /** By name, those that are complete before it begins. A job can depend only on earlier ones. */
    private final Map<String, Set<String>> after = new HashMap<>();

    private final Map<String, Long> replicas = new HashMap<>();

    JobSetStages(List<Field> jobs) {
        this.jobs = jobs.size() > MOST ? List.of() : jobs;
        for (Field job : this.jobs) {
            var complete = new HashSet<String>();
            for (Field dependency : job.get("dependsOn").items()) {
                String name = dependency.get("name").text("");
                complete.addAll(after.getOrDefault(name, Set.of()));
                if (dependency.get("status").text("").equals("Complete") && after.containsKey(name)) {
                    complete.add(name);
                }
            }
            after.put(nameOf(job), complete);
            replicas.put(nameOf(job), job.get("replicas").count(1));
        }
    }

    /** With so many of each one's Jobs done. */
    boolean isLater(String name, Map<String, Long> succeeded) {
        return after.getOrDefault(name, Set.of()).stream()
                .anyMatch(earlier -> succeeded.getOrDefault(earlier, 0L) < replicas.getOrDefault(earlier, 0L));
    }

    /** By their places, the largest sets of jobs that can be there at once. Empty if all can. */
    List<List<Integer>> atOnce() {
        List<List<Integer>> stages = List.of(List.of());
        for (int i = 0; i < jobs.size() && stages.size() <= MOST; i++) {
            int next = i;
            Set<String> complete = after.getOrDefault(nameOf(jobs.get(next)), Set.of());
            List<List<Integer>> all = stages.stream()
                    .flatMap(stage -> Stream.of(
                            stage,
                            Stream.concat(
                                            stage.stream().filter(one -> !complete.contains(nameOf(jobs.get(one)))),
                                            Stream.of(next))
                                    .toList()))
                    .distinct()
                    .toList();
            stages = all.stream()
                    .filter(stage ->
                            all.stream().noneMatch(other -> other.size() > stage.size() && other.containsAll(stage)))
                    .toList();
        }
        return stages.size() == 1 || stages.size() > MOST ? List.of() : stages;
    }

    private static String nameOf(Field job) {
        return job.get("name").fact("jobs");
    }
}
