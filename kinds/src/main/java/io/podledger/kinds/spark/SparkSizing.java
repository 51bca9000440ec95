package io.podledger.kinds.spark;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.spi.ExecutorCounts;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.PodTemplate;
import io.podledger.model.facts.Resources;
import io.podledger.model.facts.Volume;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Spark's own arithmetic, from its settings to its pods. */
final class SparkSizing {
    static final String INSTANCES = "spark.executor.instances";

    private static final String DYNAMIC = "spark.dynamicAllocation.";
    private static final long DEFAULT_HEAP_MIB = 1024;
    private static final long DEFAULT_MIN_OVERHEAD_MIB = 384;
    private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);

    private final SparkSpec spec;
    private final SparkSettings conf;

    private SparkSizing(SparkSpec spec, SparkSettings conf) {
        this.spec = spec;
        this.conf = conf;
    }

    /** Spark's container is the first of each pod. */
    static SparkSize of(SparkSpec spec, SparkSettings conf) {
        var sizing = new SparkSizing(spec, conf);
        SparkSize.Shape driver = sizing.shape("driver");
        SparkSize.Shape executor = sizing.shape("executor");
        return new SparkSize(
                sizing.pod("driver", spec.driver(), driver),
                sizing.pod("executor", spec.executor(), executor),
                sizing.executors(),
                Map.of("driver", driver, "executor", executor));
    }

    private SparkSize.Shape shape(String role) {
        String key = "spark." + role + ".memory";
        long heap = conf.mebibytes(key).orElse(DEFAULT_HEAP_MIB);
        if (heap == 0) {
            throw conf.refuse(key, "is less than 1 MiB");
        }
        return new SparkSize.Shape(
                heap,
                conf.mebibytes(key + "Overhead")
                        // Spark still takes the name that this had before 2.3.
                        .or(() -> conf.mebibytes("spark.yarn." + role + ".memoryOverhead"))
                        .orElseGet(() -> overhead(role, heap)),
                role.equals("executor") ? executorExtras() : 0,
                conf.quantity("spark.kubernetes." + role + ".limit.cores").orElse(null));
    }

    private long overhead(String role, long heap) {
        double factor = conf.factor("spark." + role + ".memoryOverheadFactor")
                .or(() -> conf.factor("spark.kubernetes.memoryOverheadFactor"))
                .orElse(spec.language() == SparkSpec.Language.JVM ? 0.1 : 0.4);
        boolean beforeSpark4 = requireNonNullElse(spec.sparkVersion(), "").matches("v?[23]\\..*");
        long floor = beforeSpark4
                ? DEFAULT_MIN_OVERHEAD_MIB
                : conf.mebibytes("spark." + role + ".minMemoryOverhead").orElse(DEFAULT_MIN_OVERHEAD_MIB);
        // In doubles and then truncated, as Spark does it: 0.29 x 1500 is 434.
        return Math.max((int) (factor * heap), floor);
    }

    private long executorExtras() {
        long offHeap = 0;
        if (conf.isTrue("spark.memory.offHeap.enabled")) {
            offHeap = conf.bytesAsMebibytes("spark.memory.offHeap.size").orElse(0L);
            if (offHeap == 0) {
                throw conf.refuse(
                        "spark.memory.offHeap.size", "must be at least 1 MiB when off-heap memory is enabled");
            }
        }
        boolean python = spec.language() == SparkSpec.Language.PYTHON;
        return offHeap
                + (python ? conf.mebibytes("spark.executor.pyspark.memory").orElse(0L) : 0);
    }

    private PodSpec pod(String name, SparkSpec.Role role, SparkSize.Shape shape) {
        PodSpec template =
                requireNonNullElse(role.template(), PodTemplate.EMPTY).spec();
        String wanted = conf.text("spark.kubernetes." + name + ".podTemplateContainerName")
                .orElse("");
        var containers = new ArrayList<>(template.containers());
        Container main = containers.stream()
                .filter(container -> container.name().equals(wanted))
                .findFirst()
                .or(() -> containers.stream().findFirst())
                .orElse(new Container("spark-kubernetes-" + name, Resources.NONE, false));
        containers.remove(main);
        containers.add(0, main.with(main.resources().overriddenBy(resources(name, shape))));
        return template.with(containers, template.initContainers(), template.resources())
                .with(template.allExtras().with(volumes(name)));
    }

    /** Spark makes a claim for each pod where a volume has both a class and a size. */
    private List<Volume> volumes(String role) {
        String prefix = "spark.kubernetes." + role + ".volumes.persistentVolumeClaim.";
        var volumes = new ArrayList<Volume>();
        for (String key : conf.keys()) {
            if (key.startsWith(prefix) && key.endsWith(".options.sizeLimit")) {
                String name = key.substring(prefix.length(), key.indexOf('.', prefix.length()));
                conf.text(prefix + name + ".options.storageClass")
                        .ifPresent(storageClass -> volumes.add(new Volume(
                                name,
                                storageClass.isEmpty() ? null : storageClass,
                                storageClass.isEmpty(),
                                conf.quantity(key).orElseThrow(),
                                List.of(),
                                false)));
            }
        }
        return volumes;
    }

    private Resources resources(String role, SparkSize.Shape shape) {
        var memory = new Quantity(
                MIB.multiply(BigDecimal.valueOf(shape.heapMib() + shape.overheadMib() + shape.extrasMib())));
        int cores = conf.integer("spark." + role + ".cores", 1).orElse(1);
        Quantity cpu =
                conf.quantity("spark.kubernetes." + role + ".request.cores").orElse(Quantity.of(cores));
        var limits = devices(role);
        limits.put(Resources.MEMORY, memory);
        Optional.ofNullable(shape.coreLimit()).ifPresent(limit -> limits.put(Resources.CPU, limit));
        return new Resources(Map.of(Resources.CPU, cpu, Resources.MEMORY, memory), limits);
    }

    private Map<String, Quantity> devices(String role) {
        String prefix = "spark." + role + ".resource.";
        var limits = new TreeMap<String, Quantity>();
        for (String key : conf.keys()) {
            if (key.startsWith(prefix) && key.endsWith(".amount")) {
                String device = key.substring(prefix.length(), key.length() - ".amount".length());
                int amount = conf.integer(key, 0).orElseThrow();
                if (amount > 0) {
                    String vendor = conf.text(prefix + device + ".vendor")
                            .orElseThrow(() -> conf.refuse(key, "needs " + prefix + device + ".vendor"));
                    limits.put(vendor + "/" + device, Quantity.of(amount));
                }
            }
        }
        return limits;
    }

    private ExecutorCounts executors() {
        if (conf.text(SparkSettings.MASTER)
                .or(() -> conf.text(SparkSettings.DRIVER_MASTER))
                .isPresent()) {
            return new ExecutorCounts(false, 0, 0, 0);
        } else if (!conf.isTrue(DYNAMIC + "enabled")) {
            int count = conf.integer(INSTANCES, 1).orElse(2);
            return new ExecutorCounts(false, count, count, count);
        }
        int min = conf.integer(DYNAMIC + "minExecutors", 0).orElse(0);
        int max = conf.integer(DYNAMIC + "maxExecutors", 1).orElse(ExecutorCounts.UNBOUNDED);
        int initial = Math.max(
                min,
                Math.max(
                        conf.integer(DYNAMIC + "initialExecutors", 0).orElse(0),
                        conf.integer(INSTANCES, 0).orElse(0)));
        if (initial > max) {
            throw conf.refuse(
                    DYNAMIC + "maxExecutors", "is below the " + initial + " executors that Spark starts with");
        }
        return new ExecutorCounts(true, initial, min, max);
    }
}
