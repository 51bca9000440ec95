package io.podledger.kinds.pod;

import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.cluster.NodeFacts;
import io.podledger.kinds.spi.Join;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.PodFacts;
import java.util.List;
import java.util.Set;

public final class PodFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(KindSpec.of(GroupKind.POD, "v1", "pods", PodFacts.class, PodReader::read)
                .contributing(PodRules::contribution)
                .dated(PodRules::timeline)
                .joining(new Join(Set.of(ClusterFamily.NODE), PodFamily::withNodeClass, PodFamily::isOn))
                .with(Trait.HOLDS)
                .with(Trait.RUNS)
                .submitting(pod -> Submission.of(PodSet.ofPods(pod.spec(), 1))));
    }

    private static KubeObject withNodeClass(KubeObject object, Join.Others others) {
        if (object.facts() instanceof PodFacts pod
                && pod.nodeName() != null
                && others.find(ClusterFamily.NODE, pod.nodeName())
                                .map(KubeObject::facts)
                                .orElse(null)
                        instanceof NodeFacts node
                && node.nodeClass() != null
                && !node.nodeClass().equals(pod.nodeClass())) {
            return object.with(pod.on(node.nodeClass()));
        }
        return object;
    }

    private static boolean isOn(KubeObject object, KubeObject node) {
        return object.facts() instanceof PodFacts pod && node.meta().name().equals(pod.nodeName()) && !pod.hasEnded();
    }
}
