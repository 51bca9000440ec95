package io.podledger.model.internal.kind.pod;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.internal.kind.Join;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.PodSet;
import io.podledger.model.internal.kind.Submission;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.internal.kind.cluster.ClusterFamily;
import io.podledger.model.internal.kind.cluster.NodeFacts;
import java.util.List;
import java.util.Set;

public final class PodFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(KindSpec.of(GroupKind.POD, "v1", "pods", PodFacts.class, PodReader::read)
                .meaning(PodRules::meaning)
                
                .dated(PodRules::timeline)
                .joining(new Join(Set.of(ClusterFamily.NODE), PodFamily::withNodeClass, PodFamily::isOn))
                .with(Trait.HOLDS)
                
                .submitting(pod -> Submission.adding(List.of(PodSet.ofPods(pod.spec(), 1)))));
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
