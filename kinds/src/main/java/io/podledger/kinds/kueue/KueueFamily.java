package io.podledger.kinds.kueue;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.Join;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import io.podledger.model.quota.PodCharge;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

public final class KueueFamily implements KindFamily {
    private static final String GROUP = "kueue.x-k8s.io";

    public static final GroupKind CLUSTER_QUEUE = new GroupKind(GROUP, "ClusterQueue");
    public static final GroupKind COHORT = new GroupKind(GROUP, "Cohort");
    public static final GroupKind FLAVOR = new GroupKind(GROUP, "ResourceFlavor");
    public static final GroupKind LOCAL_QUEUE = new GroupKind(GROUP, "LocalQueue");
    public static final GroupKind WORKLOAD = new GroupKind(GROUP, "Workload");

    /** Kueue puts a job that names no LocalQueue in this one, if its namespace has it. */
    public static final String DEFAULT_QUEUE = "default";

    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                kind(FLAVOR, FlavorFacts.class, KueueReader::flavor).with(Trait.CLUSTER_SCOPED),
                kind(COHORT, QueueFacts.class, KueueReader::queue).with(Trait.CLUSTER_SCOPED),
                kind(CLUSTER_QUEUE, QueueFacts.class, KueueReader::queue)
                        .applying((live, manifest) -> manifest.with(live.status()))
                        .with(Trait.CLUSTER_SCOPED),
                kind(LOCAL_QUEUE, LocalQueueFacts.class, KueueReader::localQueue),
                kind(WORKLOAD, QueuedFacts.class, KueueReader::workload).joining(Join.THROUGH_A_POD));
    }

    /** The key of an amount for one of a queue's resources. */
    public static String keyOf(String resource) {
        return resource.equals(Amount.PODS)
                ? resource
                : resource.equals(Resources.CPU) ? Amount.CPU : "requests." + resource;
    }

    /** Kueue counts cpu in thousandths, and all else in whole units. */
    public static BigInteger valueOf(String resource, Quantity quantity) {
        return resource.equals(Resources.CPU) ? quantity.millis() : quantity.units();
    }

    public static Amount amountOf(Map<String, Quantity> resources) {
        return Amount.of(resources.entrySet().stream()
                .collect(Collectors.toMap(
                        one -> keyOf(one.getKey()), one -> valueOf(one.getKey(), one.getValue()), BigInteger::add)));
    }

    /** What Kueue counts for one pod that has its defaults. */
    public static Amount requestsOf(PodSpec pod) {
        return amountOf(PodCharge.of(pod).total().requests()).plus(Amount.ONE_POD);
    }

    /** The application that a Workload stands for. */
    public static AppRef applicationOf(KubeObject workload) {
        return workload.meta().maker().map(Meta.Owner::application).orElse(workload.reference());
    }

    private static <F extends Facts> KindSpec<F> kind(GroupKind kind, Class<F> facts, Function<Field, F> reader) {
        return KindSpec.of(kind, "v1beta2", kind.usualPlural(), facts, reader).alsoIn("v1beta1", "v1alpha1");
    }
}
