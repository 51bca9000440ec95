package io.podledger.e2e.queues;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Some ClusterQueues that borrow from one another, and jobs for them. All names begin with the namespace's. */
final class SeededQueues {
    private static final String KUEUE = "apiVersion: kueue.x-k8s.io/v1beta2\n";

    final String namespace;
    final List<String> objects = new ArrayList<>();

    private final Random random;
    private final int queues;
    private final int flavors;

    SeededQueues(int seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        namespace = "k" + seed;
        queues = 1 + random.nextInt(4);
        flavors = 1 + random.nextInt(3);
        objects.add("apiVersion: v1\nkind: Namespace\nmetadata: {name: " + namespace + ", labels: {tier: gold}}");
        for (int i = 0; i < flavors; i++) {
            add(
                    "ResourceFlavor",
                    "f" + i,
                    pick(
                            "",
                            "nodeLabels: {pool: p" + i + "}",
                            "nodeLabels: {pool: p" + i
                                    + "}, nodeTaints: [{key: spot, value: 'true', effect: NoSchedule}]"));
        }
        boolean nested = oneIn(2);
        if (nested) {
            add("Cohort", "top", oneIn(2) ? "" : groups(false));
            Stream.of("c0", "c1")
                    .forEach(name -> add(
                            "Cohort",
                            name,
                            "parentName: " + namespace + "-top" + (oneIn(2) ? "" : ", " + groups(true))));
        }
        for (int i = 0; i < queues; i++) {
            boolean shares = !oneIn(6);
            add(
                    "ClusterQueue",
                    "q" + i,
                    groups(shares)
                            + (shares ? ", cohortName: " + namespace + "-c" + (nested ? random.nextInt(2) : 0) : "")
                            + (oneIn(15)
                                    ? ", namespaceSelector: {matchLabels: {tier: tin}}"
                                    : pick(
                                            ", namespaceSelector: {}",
                                            ", namespaceSelector: {matchLabels: {tier: gold}}"))
                            + (oneIn(5) ? ", queueingStrategy: StrictFIFO" : "")
                            + (oneIn(20) ? ", stopPolicy: Hold" : "")
                            + (oneIn(3) ? ", flavorFungibility: {whenCanBorrow: TryNextFlavor}" : ""));
            objects.add(KUEUE
                    + "kind: LocalQueue\nmetadata: {name: q%d, namespace: %s}\nspec: {clusterQueue: %s-q%d}"
                            .formatted(i, namespace, namespace, i));
        }
        if (oneIn(4)) {
            objects.add("apiVersion: v1\nkind: LimitRange\nmetadata: {name: l, namespace: " + namespace
                    + "}\nspec: {limits: [{type: Container, defaultRequest: {cpu: 500m}}]}");
        }
    }

    /** A Job, or a JobSet of two parts. */
    String job(String name) {
        String metadata = "metadata: {name: %s, namespace: %s, labels: {kueue.x-k8s.io/queue-name: q%d}}\n"
                .formatted(name, namespace, random.nextInt(queues));
        return oneIn(3)
                ? "apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSet\n" + metadata
                        + "spec: {suspend: true, replicatedJobs: [{name: a, template: {spec: {" + pods()
                        + "}}}, {name: b, template: {spec: {" + pods() + "}}}]}"
                : "apiVersion: batch/v1\nkind: Job\n" + metadata + "spec: {suspend: true, " + pods() + "}";
    }

    private String pods() {
        int count = 1 + random.nextInt(3);
        return "parallelism: %d, completions: %d, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, resources: {%s}}]%s%s}}"
                .formatted(
                        count,
                        count,
                        oneIn(40)
                                ? "requests: {ephemeral-storage: 1Gi}"
                                : pick(
                                        "requests: {cpu: 1}",
                                        "requests: {cpu: 1500m, memory: 1Gi}",
                                        "limits: {cpu: 2}",
                                        "requests: {cpu: 500m}, limits: {example.com/gpu: 1}",
                                        "limits: {example.com/gpu: 2}"),
                        oneIn(4) ? ", nodeSelector: {disk: ssd, pool: p" + random.nextInt(flavors) + "}" : "",
                        oneIn(3) ? "" : ", tolerations: [{key: spot, operator: Exists}]");
    }

    private String groups(boolean limited) {
        return IntStream.range(0, flavors)
                .mapToObj(i -> "{name: %s-f%d, resources: [%s, %s, %s]}"
                        .formatted(
                                namespace,
                                i,
                                quota("cpu", "", limited),
                                quota("memory", "Gi", limited),
                                quota("example.com/gpu", "", limited)))
                .collect(Collectors.joining(
                        ", ", "resourceGroups: [{coveredResources: [cpu, memory, example.com/gpu], flavors: [", "]}]"));
    }

    private String quota(String resource, String unit, boolean limited) {
        int nominal = random.nextInt(7);
        return "{name: " + resource + ", nominalQuota: " + nominal + unit
                + (limited && oneIn(3) ? ", borrowingLimit: " + random.nextInt(5) + unit : "")
                + (limited && oneIn(3) ? ", lendingLimit: " + random.nextInt(nominal + 1) + unit : "") + "}";
    }

    private void add(String kind, String name, String spec) {
        objects.add(KUEUE
                + "kind: %s\nmetadata: {name: %s-%s, labels: {world: %s}}\nspec: {%s}"
                        .formatted(kind, namespace, name, namespace, spec));
    }

    private boolean oneIn(int count) {
        return random.nextInt(count) == 0;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
