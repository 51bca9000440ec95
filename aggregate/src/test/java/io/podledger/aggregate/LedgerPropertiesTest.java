package io.podledger.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.model.GroupKind;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Random histories, checked against a cluster that is kept in plain maps. */
class LedgerPropertiesTest {
    enum Verb {
        PUT_POD,
        END_POD,
        DELETE_POD,
        CREATE_JOB,
        ADVANCE_JOB,
        RETRY_JOB,
        DELETE_JOB,
        REPEAT,
        SNAPSHOT,
        BROKEN_LIST,
        GO_DOWN,
        RESTART
    }

    record Move(Verb verb, int target, int size) {}

    private record Pod(Kube kube, int namespace, String job, int cores, boolean live) {}

    private record Job(Kube kube, int namespace, int executors, int attempts, String state) {
        boolean hasEnded() {
            return state.equals("COMPLETED") || state.equals("FAILED");
        }
    }

    @Provide
    Arbitrary<List<Move>> histories() {
        return Combinators.combine(
                        Arbitraries.of(Verb.class),
                        Arbitraries.integers().between(0, 5),
                        Arbitraries.integers().between(1, 4))
                .as(Move::new)
                .list()
                .ofMinSize(20)
                .ofMaxSize(90);
    }

    @Property(seed = "20260301", tries = 150)
    void shouldEqualAPlainRecountAndCompleteEachRunOnce(@ForAll("histories") List<Move> moves) {
        var world = new World();
        for (Move move : moves) {
            world.apply(move);
            if (world.up) {
                world.check();
            }
        }
        world.apply(new Move(Verb.RESTART, 0, 1));
        world.check();
    }

    private static final class World {
        final Bench bench = new Bench();
        final Map<Integer, Pod> pods = new TreeMap<>();
        final Map<Integer, Job> jobs = new TreeMap<>();

        /** By UID, for every run that the ledger has been shown: how it ended, or an empty string. */
        final Map<String, String> runs = new TreeMap<>();

        boolean up = true;
        int uids;

        World() {
            bench.start(everything());
        }

        void apply(Move move) {
            bench.after(move.size);
            int id = move.target;
            Pod pod = pods.get(id);
            Job job = jobs.get(id);
            switch (move.verb) {
                case PUT_POD -> {
                    String owner = "job" + (id + 2 * move.size) % 6;
                    String uid = pod == null || !pod.live
                            ? "u" + uids++
                            : pod.kube.read().meta().uid();
                    put(
                            id,
                            new Pod(
                                    Kube.pod("pod" + id, move.size)
                                            .uid(uid)
                                            .in("ns" + id % 2)
                                            .ofSpark(owner),
                                    id % 2,
                                    owner,
                                    move.size,
                                    true));
                }
                case END_POD ->
                    Optional.ofNullable(pod)
                            .ifPresent(
                                    p -> put(id, new Pod(p.kube.phase("Failed"), p.namespace, p.job, p.cores, false)));
                case DELETE_POD ->
                    Optional.ofNullable(pods.remove(id)).filter(p -> up).ifPresent(p -> bench.delete(p.kube));
                case CREATE_JOB -> {
                    if (job == null) {
                        put(
                                id,
                                new Job(
                                        Kube.spark("job" + id, move.size)
                                                .uid("u" + uids++)
                                                .in("ns" + id % 2),
                                        id % 2,
                                        move.size,
                                        0,
                                        "NEW"));
                    }
                }
                case ADVANCE_JOB, RETRY_JOB -> {
                    if (job != null && !job.hasEnded()) {
                        boolean submit = job.attempts == 0 || move.verb == Verb.RETRY_JOB;
                        int attempts = job.attempts + (submit ? 1 : 0);
                        String state = submit ? "RUNNING" : move.size > 2 ? "COMPLETED" : "FAILED";
                        put(
                                id,
                                new Job(
                                        job.kube
                                                .submission("s" + attempts, attempts)
                                                .state(state),
                                        job.namespace,
                                        job.executors,
                                        attempts,
                                        state));
                    }
                }
                case DELETE_JOB ->
                    Optional.ofNullable(jobs.remove(id)).filter(j -> up).ifPresent(j -> {
                        bench.delete(j.kube, j.kube);
                        runs.replace(j.kube.read().meta().uid(), "", "deleted");
                    });
                case REPEAT -> whileUp(() -> bench.put(everything()));
                case SNAPSHOT ->
                    whileUp(() -> bench.list(GroupKind.POD, 0, everything())
                            .list(GroupKind.KUBEFLOW_APPLICATION, 0, everything()));
                case BROKEN_LIST ->
                    whileUp(() -> bench.list(move.size > 2 ? GroupKind.POD : GroupKind.KUBEFLOW_APPLICATION, 1));
                case GO_DOWN -> up = false;
                case RESTART -> {
                    up = true;
                    bench.start(everything());
                    Set<String> present = jobs.values().stream()
                            .map(j -> j.kube.read().meta().uid())
                            .collect(Collectors.toSet());
                    runs.replaceAll(
                            (uid, outcome) -> outcome.isEmpty() && !present.contains(uid) ? "unknown" : outcome);
                    jobs.values().forEach(this::shown);
                }
            }
        }

        void whileUp(Runnable action) {
            if (up) {
                action.run();
            }
        }

        void put(int id, Pod pod) {
            pods.put(id, pod);
            whileUp(() -> bench.put(pod.kube));
        }

        void put(int id, Job job) {
            jobs.put(id, job);
            whileUp(() -> {
                bench.put(job.kube);
                shown(job);
            });
        }

        void shown(Job job) {
            runs.put(
                    job.kube.read().meta().uid(),
                    Map.of("COMPLETED", "succeeded", "FAILED", "failed").getOrDefault(job.state, ""));
        }

        Kube[] everything() {
            return Stream.of(
                            Stream.of(Kube.namespace("ns0"), Kube.namespace("ns1")),
                            pods.values().stream().map(Pod::kube),
                            jobs.values().stream().map(Job::kube))
                    .flatMap(objects -> objects)
                    .toArray(Kube[]::new);
        }

        void check() {
            for (int namespace = 0; namespace < 2; namespace++) {
                checkNamespace(namespace);
            }
            assertThat(bench.records(Topic.COMPLETIONS).stream()
                            .map(run -> run.get("uid").asText() + " "
                                    + run.get("outcome").asText()))
                    .containsExactlyInAnyOrderElementsOf(runs.entrySet().stream()
                            .filter(run -> !run.getValue().isEmpty())
                            .map(run -> run.getKey() + " " + run.getValue())
                            .toList());
        }

        void checkNamespace(int namespace) {
            var held = new HashMap<String, Integer>();
            pods.values().stream()
                    .filter(pod -> pod.live && pod.namespace == namespace)
                    .forEach(pod -> held.merge(pod.job, pod.cores, Integer::sum));
            var committed = new HashMap<>(held);
            jobs.forEach((id, job) -> {
                if (job.namespace == namespace && !job.hasEnded()) {
                    committed.merge("job" + id, 1 + job.executors, Math::max);
                }
            });
            String key = "c/ns" + namespace;
            Map.of("held", held, "committed", committed).forEach((figure, cores) -> {
                long expected = 1000L
                        * cores.values().stream().mapToInt(Integer::intValue).sum();
                assertThat(bench.table(Topic.NAMESPACES)
                                .get(key)
                                .path(figure)
                                .path(Amount.CPU)
                                .asLong())
                        .as(figure)
                        .isEqualTo(expected);
                assertThat(bench.table(Topic.APPLICATIONS).entrySet().stream()
                                .filter(application -> application.getKey().startsWith(key + "/"))
                                .mapToLong(application -> application
                                        .getValue()
                                        .path(figure)
                                        .path(Amount.CPU)
                                        .asLong())
                                .sum())
                        .isEqualTo(expected);
            });
        }
    }
}
