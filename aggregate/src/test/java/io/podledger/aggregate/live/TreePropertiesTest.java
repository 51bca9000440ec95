package io.podledger.aggregate.live;

import static io.podledger.aggregate.Batch.JOB;
import static io.podledger.aggregate.Batch.JOB_SET;
import static io.podledger.aggregate.Batch.PYTORCH;
import static io.podledger.aggregate.Batch.TRAIN_JOB;
import static io.podledger.aggregate.Kube.namespace;
import static io.podledger.aggregate.Kube.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.LongRun;
import io.podledger.model.Topic;
import io.podledger.model.output.Correction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random trees, whose objects arrive, end and go in any order, against a model that is worked out afresh each time. */
class TreePropertiesTest {
    /** An application, which asks for two cores if it declares, or a pod. */
    private record Node(Kube object, Node parent, Kube ended, boolean declares, int cores) {
        boolean isUnder(Node ancestor) {
            return parent != null && (parent.equals(ancestor) || parent.isUnder(ancestor));
        }
    }

    private final List<Node> nodes = new ArrayList<>();
    private final Map<Node, Kube> present = new LinkedHashMap<>();
    private final Set<Node> over = new HashSet<>();

    /** Those whose parent is known. */
    private final Set<Node> linked = new HashSet<>();

    private final Map<Node, Long> coreSeconds = new HashMap<>();

    /** What each run's tree is known to have held while it ran. */
    private final Map<Node, Long> inSight = new HashMap<>();

    private final Bench bench = new Bench().start(namespace("ns"));

    static IntStream seeds() {
        return LongRun.seeds(60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldAddUpToTheNamespaceAndCompleteEachRunOnceInAnyOrder(int seed) {
        var random = new Random(seed);
        grow(random);
        var steps = new ArrayList<Node>();
        nodes.forEach(node -> steps.addAll(List.of(node, node, node)));
        Collections.shuffle(steps, random);

        var turns = new HashMap<Node, Integer>();
        var outcomes = new HashMap<Node, String>();
        for (Node node : steps) {
            int turn = turns.merge(node, 1, Integer::sum);
            if (turn == 1) {
                put(node, node.object);
            } else if (turn == 3) {
                outcomes.put(node, over.contains(node) ? "succeeded" : "deleted");
                bench.delete(present.remove(node));
            } else if (random.nextBoolean()) {
                over.add(node);
                put(node, node.ended);
            }
            pass(random.nextInt(3));
            if (random.nextInt(15) == 0) {
                bench.restartWith(Map.of()).start(objects());
            }
            check();
        }

        applications()
                .forEach(node -> assertThat(bench.completionsOf(node.object))
                        .map(run -> run.get("outcome").asText())
                        .containsExactly(outcomes.get(node)));
        applications().forEach(node -> {
            JsonNode run = bench.completionsOf(node.object).get(0);
            assertThat(run.at("/resourceSeconds/requests.millicpu").asLong())
                    .as("%s", run)
                    .isGreaterThanOrEqualTo(1000 * inSight.getOrDefault(node, 0L));
        });
        assertThat(bench.table(Topic.APPLICATIONS)).isEmpty();
        assertThat(bench.status().corrections()).extracting(Correction::cause).doesNotContain(Correction.Cause.RECOUNT);
    }

    /** Some of the objects arrive while ingest is away. */
    @ParameterizedTest
    @MethodSource("seeds")
    void shouldMeterEachRunWithAllItsDescendantsWheneverTheyWereSeen(int seed) {
        var random = new Random(seed);
        grow(random);
        var arrivals = new ArrayList<>(nodes);
        Collections.shuffle(arrivals, random);
        int awayFrom = random.nextInt(arrivals.size());
        int awayUntil = seed % 2 == 0 ? awayFrom : random.nextInt(awayFrom, arrivals.size());
        for (int i = 0; i < arrivals.size(); i++) {
            Node node = arrivals.get(i);
            Kube object = node.object.text("/metadata/creationTimestamp", bench.now);
            if (i < awayFrom || i >= awayUntil) {
                put(node, object);
                pass(1 + random.nextInt(9));
            } else {
                present.put(node, object);
                accrue(30);
                bench.after(30);
                if (i == awayUntil - 1) {
                    bench.start(objects());
                }
            }
        }
        pass(seed % 4 < 2 ? 5 : 60);

        Collections.shuffle(arrivals, random);
        arrivals.stream().filter(node -> node.cores == 0).forEach(node -> put(node, node.ended));

        applications().forEach(node -> {
            List<Node> pods = nodes.stream()
                    .filter(pod -> pod.cores > 0 && pod.isUnder(node))
                    .toList();
            JsonNode run = bench.completionsOf(node.object).get(0);
            Node top = Stream.iterate(node, Objects::nonNull, Node::parent)
                    .reduce((below, above) -> above)
                    .orElseThrow();
            assertThat(run.at("/resourceSeconds/requests.millicpu").asLong())
                    .as("%s", run)
                    .isEqualTo(1000 * pods.stream().mapToLong(coreSeconds::get).sum());
            assertThat(run.at("/peak/pods").asInt()).as("%s", run).isEqualTo(pods.size());
            assertThat(run.at("/topLevel/name")).isEqualTo(top.object.json().at("/metadata/name"));
        });
    }

    private void grow(Random random) {
        for (int i = 0, size = random.nextInt(2, 8); i < size; i++) {
            Node parent = nodes.isEmpty() || random.nextInt(5) == 0 ? null : nodes.get(random.nextInt(nodes.size()));
            int kind = random.nextInt(4);
            Kube object = List.of(JOB_SET, PYTORCH, JOB, TRAIN_JOB).get(kind).named("a" + i);
            object = parent == null ? object : object.under(parent.object);
            nodes.add(new Node(
                    object,
                    parent,
                    object.condition(List.of("Completed", "Succeeded", "Complete", "Complete")
                            .get(kind)),
                    kind < 2,
                    0));
        }
        for (int i = 0, size = random.nextInt(1, 9), applications = nodes.size(); i < size; i++) {
            Node parent = nodes.get(random.nextInt(applications));
            int cores = random.nextInt(1, 4);
            Kube pod = pod("p" + i, cores).under(parent.object);
            nodes.add(new Node(pod, parent, pod.phase("Succeeded"), false, cores));
        }
    }

    private void put(Node node, Kube object) {
        present.put(node, object);
        linked.add(node);
        bench.put(object);
    }

    private void pass(int seconds) {
        accrue(seconds);
        bench.live(seconds);
    }

    private void accrue(long seconds) {
        present.keySet().forEach(node -> coreSeconds.merge(node, node.cores * seconds, Long::sum));
        present.keySet().stream()
                .filter(node -> !over.contains(node))
                .forEach(node -> inSight.merge(node, heldInTree(node) * seconds, Long::sum));
    }

    private Kube[] objects() {
        return Stream.concat(Stream.of(namespace("ns")), present.values().stream())
                .toArray(Kube[]::new);
    }

    private Stream<Node> applications() {
        return nodes.stream().filter(node -> node.cores == 0);
    }

    private Stream<Node> childrenOf(Node parent) {
        return nodes.stream().filter(node -> parent.equals(node.parent) && linked.contains(node));
    }

    private long heldInTree(Node node) {
        return (present.containsKey(node) && !over.contains(node) ? node.cores : 0)
                + childrenOf(node).mapToLong(this::heldInTree).sum();
    }

    private long committed(Node node) {
        boolean active = present.containsKey(node) && !over.contains(node);
        return Math.max(
                active ? (node.declares ? 2 : node.cores) : 0,
                childrenOf(node).mapToLong(this::committed).sum());
    }

    private void check() {
        assertThat(bench.millicpu("committed"))
                .isEqualTo(1000
                        * nodes.stream()
                                .filter(node -> node.parent == null || !linked.contains(node))
                                .mapToLong(this::committed)
                                .sum());
        Collection<JsonNode> applications = bench.table(Topic.APPLICATIONS).values();
        for (String figure : List.of("held", "committed")) {
            String cpu = "/" + figure + "/requests.millicpu";
            assertThat(applications.stream()
                            .mapToLong(one -> one.at(cpu).asLong())
                            .sum())
                    .isEqualTo(bench.millicpu(figure));
            assertThat(applications.stream()
                            .filter(one -> !one.has("topLevel"))
                            .mapToLong(one -> (one.has("tree") ? one.get("tree") : one)
                                    .at(cpu)
                                    .asLong())
                            .sum())
                    .isEqualTo(bench.millicpu(figure));
        }
    }
}
