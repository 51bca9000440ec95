package io.podledger.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.amount.Quantity;
import io.podledger.model.event.Event;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A large cluster of Spark applications, in which one after another ends and is replaced. */
final class Workload {
    static final int PODS_EACH = 15;
    private static final String LARGEST = "ns-0";
    private static final int AT_ONCE = 100;
    private static final int NODES = 5000;
    private static final int[] CORES = {1, 2, 4};

    /** So the log is hours long, and spans become final and are let go. */
    private static final Duration BETWEEN_CHANGES = Duration.ofMillis(10);

    /** One application in so many is the child of a Workflow. */
    private static final int IN_A_TREE = 4;

    /** The room for one application. Each run in it has a new name. */
    private record Slot(String namespace, int number, int run) {
        String name() {
            return "etl-" + number + "-" + run;
        }

        int cores() {
            return CORES[(number + run) % CORES.length];
        }
    }

    private final List<Slot> slots = new ArrayList<>();
    private final Random random = new Random(1);
    private final Map<String, Integer> podsIn = new HashMap<>();
    private final PlayedIngest ingest;
    private final int namespaces;
    private final int largest;

    /** One namespace has 8% of the pods. The others have fewer the later they come, and many have none at a time. */
    Workload(PlayedIngest ingest, int pods) {
        this.ingest = ingest;
        this.namespaces = pods / PODS_EACH;
        this.largest = namespaces * 8 / 100;
        for (int i = 0; i < namespaces; i++) {
            slots.add(new Slot(i < largest ? LARGEST : "ns-" + (1 + skewed(namespaces - 1)), i, 0));
            podsIn.merge(slots.get(i).namespace, PODS_EACH, Integer::sum);
        }
    }

    /** All its objects, as an ingester that starts would list them. */
    void list() {
        ingest.list(() -> {
            addNodes();
            for (int i = 0; i < namespaces; i++) {
                ingest.put(read(
                        GroupKind.NAMESPACE,
                        "ns-" + i,
                        "{\"metadata\":{\"name\":\"ns-%d\",\"labels\":{\"team\":\"team-%d\"}}}".formatted(i, i % 50)));
                ingest.put(quota("ns-" + i));
            }
            for (Slot slot : slots) {
                ingest.put(application(slot, "RUNNING"));
                IntStream.range(0, PODS_EACH).forEach(index -> ingest.put(pod(slot, index, Stage.READY)));
            }
        });
    }

    /** Replaces so many applications, a hundred at a time. */
    void churn(int applications, boolean onlyLargest) {
        var going = new LinkedHashMap<Integer, Iterator<Runnable>>();
        for (int left = applications; left > 0 || !going.isEmpty(); ) {
            while (left > 0 && going.size() < AT_ONCE) {
                int number = random.nextInt(onlyLargest ? largest : slots.size());
                left -= going.containsKey(number) ? 0 : 1;
                going.computeIfAbsent(number, this::replacement);
            }
            going.values().removeIf(changes -> {
                changes.next().run();
                ingest.pass(BETWEEN_CHANGES);
                return !changes.hasNext();
            });
        }
    }

    /** In place of all the rest: a short pod in every namespace on each day, with no blind time between. */
    void days(int days) {
        slots.clear();
        addNodes();
        int beats = (int) Duration.ofDays(1).dividedBy(Event.MAX_SILENCE);
        for (int beat = 0; beat < days * beats; beat++) {
            int first = beat % beats;
            List<KubeObject> pods = IntStream.iterate(first, i -> i < namespaces, i -> i + beats)
                    .mapToObj(i -> pod(new Slot("ns-" + i, -1, 1), 0, Stage.READY))
                    .toList();
            pods.forEach(ingest::put);
            ingest.pass(Event.MAX_SILENCE);
            pods.forEach(ingest::remove);
        }
        ingest.pass(Event.HEARTBEAT_INTERVAL);
    }

    /** Half a minute of heartbeats. A sample of the same time as the last would teach nothing, and cost less. */
    void untilTheNextPoll() {
        IntStream.range(0, 6).forEach(beat -> ingest.pass(Event.HEARTBEAT_INTERVAL));
    }

    /** What all pods hold, by a count of its own. */
    long millicpu() {
        return slots.stream()
                .mapToLong(slot -> 1000L * (1 + (PODS_EACH - 1) * slot.cores()))
                .sum();
    }

    private enum Stage {
        PENDING,
        PLACED,
        READY,
        TERMINATING,
        SUCCEEDED
    }

    private Iterator<Runnable> replacement(int number) {
        Slot old = slots.get(number);
        var next = new Slot(old.namespace, number, old.run + 1);
        slots.set(number, next);
        var changes = new ArrayList<Runnable>();
        IntStream.range(1, PODS_EACH)
                .forEach(index -> changes.add(() -> ingest.put(pod(old, index, Stage.TERMINATING))));
        IntStream.range(1, PODS_EACH)
                .forEach(index ->
                        changes.add(() -> ingest.removeAsLastSeen(GroupKind.POD, old.namespace, podName(old, index))));
        changes.add(() -> ingest.put(pod(old, 0, Stage.SUCCEEDED)));
        changes.add(() -> ingest.put(application(old, "COMPLETED")));
        changes.add(() -> ingest.remove(application(old, "COMPLETED")));
        changes.add(() -> ingest.removeAsLastSeen(GroupKind.POD, old.namespace, podName(old, 0)));
        // The quota controller writes once for pods that go together, and admission once for each that comes.
        changes.add(() -> count(old.namespace, -PODS_EACH));
        Stream.of("", "SUBMITTED").forEach(state -> changes.add(() -> ingest.put(application(next, state))));
        List<Stage> starting = List.of(Stage.PENDING, Stage.PLACED, Stage.READY);
        starting.forEach(stage -> start(changes, next, 0, stage));
        changes.add(() -> ingest.put(application(next, "RUNNING")));
        starting.forEach(stage -> IntStream.range(1, PODS_EACH).forEach(index -> start(changes, next, index, stage)));
        return changes.iterator();
    }

    private void start(List<Runnable> changes, Slot slot, int index, Stage stage) {
        if (stage == Stage.PENDING) {
            changes.add(() -> count(slot.namespace, 1));
        }
        changes.add(() -> ingest.put(pod(slot, index, stage)));
    }

    private void count(String namespace, int morePods) {
        podsIn.merge(namespace, morePods, Integer::sum);
        ingest.put(quota(namespace));
    }

    private KubeObject quota(String namespace) {
        int pods = podsIn.getOrDefault(namespace, 0);
        return read(GroupKind.QUOTA, namespace, """
                {"metadata":{"name":"compute"},"spec":{"hard":{"pods":20000,"requests.cpu":90000,"requests.memory":"900Ti"}},
                "status":{"used":{"pods":%d,"requests.cpu":%d,"requests.memory":"%dMi"}}}""".formatted(pods, 2 * pods, 9011L * pods));
    }

    /** Two sizes, on demand and spot, in three zones. */
    private void addNodes() {
        for (int i = 0; i < NODES; i++) {
            ingest.put(read(ClusterFamily.NODE, "", """
        {"metadata":{"name":"node-%d","labels":{"node.kubernetes.io/instance-type":"m7.%dxlarge","karpenter.sh/capacity-type":"%s",
         "topology.kubernetes.io/zone":"eu-west-1%c"}},"status":{"allocatable":{"cpu":"96","memory":"384Gi","pods":"110"}}}""".formatted(
                            i, 24 << (i / 6 % 2), i % 2 == 0 ? "spot" : "on-demand", 'a' + i % 3)));
        }
    }

    private int skewed(int bound) {
        return (int) (bound * Math.pow(random.nextDouble(), 2));
    }

    private static KubeObject application(Slot slot, String state) {
        String owner = slot.number % IN_A_TREE > 0 ? "" : """
                {"apiVersion":"argoproj.io/v1alpha1","kind":"Workflow","name":"flow-%s","uid":"%s","controller":true}""".formatted(slot.name(), uuid(slot, -4));
        return read(GroupKind.KUBEFLOW_APPLICATION, slot.namespace, """
                {"metadata":{"name":"%s","uid":"%s","generation":1,"ownerReferences":[%s]},
                 "spec":{"driver":{"cores":1,"memory":"2g"},"executor":{"cores":%d,"memory":"8g","instances":%d}},
                 "status":{"submissionID":"%s","submissionAttempts":1,"executionAttempts":1,"applicationState":{"state":"%s"}}}""".formatted(
                        slot.name(), uuid(slot, -1), owner, slot.cores(), PODS_EACH - 1, uuid(slot, -2), state));
    }

    private KubeObject pod(Slot slot, int index, Stage stage) {
        boolean driver = index == 0;
        String role = driver ? "driver" : "executor";
        Instant time = ingest.now().truncatedTo(ChronoUnit.SECONDS);
        boolean terminating = stage == Stage.TERMINATING;
        boolean started = stage != Stage.PENDING && stage != Stage.PLACED;
        var labels = Map.of(
                "sparkoperator.k8s.io/app-name",
                slot.name(),
                "sparkoperator.k8s.io/submission-id",
                uuid(slot, -2),
                "sparkoperator.k8s.io/launched-by-spark-operator",
                "true",
                "spark-app-selector",
                "spark-" + uuid(slot, -3).replace("-", ""),
                "spark-app-name",
                slot.name(),
                "spark-role",
                role,
                "spark-version",
                "4.0.1",
                "spark-exec-id",
                String.valueOf(index));
        var owner = driver
                ? new Meta.Owner(GroupKind.KUBEFLOW_APPLICATION, slot.name(), true, null, null)
                : new Meta.Owner(GroupKind.POD, podName(slot, 0), true, null, null);
        var meta = new Meta(
                slot.namespace,
                podName(slot, index),
                uuid(slot, index),
                1L,
                time,
                terminating ? time.plusSeconds(30) : null,
                terminating ? 30L : null,
                labels,
                Map.of(),
                List.of(owner),
                null);
        Quantity memory = Quantity.parse(driver ? "2432Mi" : "9011Mi");
        var container = new Container(
                "spark-kubernetes-" + role,
                new Resources(
                        Map.of("cpu", Quantity.of(driver ? 1 : slot.cores()), "memory", memory),
                        Map.of("memory", memory)),
                false);
        var facts = new PodFacts(
                PodSpec.EMPTY.with(List.of(container), List.of(), null).scheduled(null, "default-scheduler", false),
                stage == Stage.PENDING ? null : "node-" + Math.floorMod(slot.number * 31 + index, NODES),
                stage == Stage.SUCCEEDED ? "Succeeded" : started ? "Running" : "Pending",
                null,
                "Burstable",
                started ? time : null,
                false,
                Map.of(),
                Map.of(),
                started ? new PodFacts.Ready("True", time) : null,
                Map.of(),
                null,
                null,
                null,
                Map.of(),
                null,
                null);
        return new KubeObject(GroupKind.POD, meta, facts, null);
    }

    private static String podName(Slot slot, int index) {
        return slot.name() + (index == 0 ? "-driver" : "-exec-" + index);
    }

    private static String uuid(Slot slot, int salt) {
        var bits = new SplittableRandom(((long) slot.number << 32) + ((long) slot.run << 8) + salt);
        return new UUID(bits.nextLong(), bits.nextLong()).toString();
    }

    private static KubeObject read(GroupKind kind, String namespace, String json) {
        return Kinds.get(kind).read(Json.read(json.getBytes(UTF_8), JsonNode.class), namespace);
    }
}
