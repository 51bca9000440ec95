package io.podledger.aggregate.store.codec;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Strings that are stored as their place in this list. It is part of the format: add only at its end. */
final class Words {
    static final List<String> ALL = List.of("""
            pods requests.millicpu requests.memory limits.millicpu limits.memory count/pods requests.ephemeral-storage
            limits.ephemeral-storage requests.nvidia.com/gpu cpu memory requests.cpu limits.cpu ephemeral-storage nvidia.com/gpu
            Pod ReplicaSet Deployment StatefulSet DaemonSet Job CronJob SparkApplication ScheduledSparkApplication SparkSubmit
            apps batch sparkoperator.k8s.io spark.apache.org PodFacts Pending Running Succeeded Failed Burstable Guaranteed BestEffort
            True False default-scheduler app team pod-template-hash app.kubernetes.io/name app.kubernetes.io/instance
            sparkoperator.k8s.io/app-name sparkoperator.k8s.io/submission-id sparkoperator.k8s.io/scheduled-app-name
            sparkoperator.k8s.io/launched-by-spark-operator spark-app-selector spark-app-name spark-role spark-version spark-exec-id
            spark-exec-resourceprofile-id driver executor spark-kubernetes-driver spark-kubernetes-executor true RUNNING STARTED CORES BYTES""".split("\\s+", -1));

    /** The place of no word: it says that UTF-16 code units follow. */
    static final int UTF_16 = 1 << 20;

    private static final Map<String, Integer> PLACES = IntStream.range(0, ALL.size())
            .boxed()
            .collect(Collectors.toMap(i -> ALL.get(i).intern(), i -> i));
    private static final String[] SHARED = ALL.stream().map(String::intern).toArray(String[]::new);

    /** For each first letter, a bit for each length that a word has. It spares most names and UIDs a hash. */
    private static final long[] SHAPES = new long[128];

    static {
        ALL.forEach(word -> SHAPES[shapeOf(word)] |= 1L << word.length());
    }

    private Words() {}

    /** Or -1. */
    static int placeOf(String word) {
        return (SHAPES[shapeOf(word)] >>> word.length() & 1) == 0 ? -1 : PLACES.getOrDefault(word, -1);
    }

    private static int shapeOf(String word) {
        return word.isEmpty() ? 0 : word.charAt(0) % SHAPES.length;
    }

    static String at(int place) {
        return SHARED[place];
    }
}
