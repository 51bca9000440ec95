package io.podledger.kinds.cluster;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PlacementReader;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Join;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.NodeClasses;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

public final class ClusterFamily implements KindFamily {
    public static final GroupKind NODE = GroupKind.parse("Node");
    public static final GroupKind PRIORITY_CLASS = GroupKind.parse("PriorityClass.scheduling.k8s.io");
    public static final GroupKind RUNTIME_CLASS = GroupKind.parse("RuntimeClass.node.k8s.io");
    public static final GroupKind STORAGE_CLASS = GroupKind.parse("StorageClass.storage.k8s.io");

    public static final GroupKind DEVICE_CLASS = GroupKind.parse("DeviceClass.resource.k8s.io");

    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                KindSpec.of(
                                NODE,
                                "v1",
                                "nodes",
                                NodeFacts.class,
                                node -> new NodeFacts(
                                        node.at("/status/allocatable").quantities(),
                                        null,
                                        PlacementReader.taints(node.at("/spec/taints")).stream()
                                                .filter(taint -> !taint.key().startsWith("node.kubernetes.io/"))
                                                .toList(),
                                        NodeSharing.cardsOf(node)))
                        .contributing((meta, node) -> Contribution.supplying(node.supply(meta)))
                        .joining(new Join(Set.of(), ClusterFamily::classed))
                        .with(Trait.SUPPLIES)
                        .with(Trait.CLUSTER_SCOPED),
                ofClass(
                        PRIORITY_CLASS,
                        "priorityclasses",
                        one -> new ClassFacts(
                                one.get("globalDefault").isTrue(),
                                one.get("value").integer(),
                                Map.of(),
                                null)),
                ofClass(
                        RUNTIME_CLASS,
                        "runtimeclasses",
                        one -> new ClassFacts(
                                false, null, one.at("/overhead/podFixed").quantities(), null)),
                ofClass(STORAGE_CLASS, "storageclasses", ClusterFamily::storageClass),
                ofClass(
                                DEVICE_CLASS,
                                "deviceclasses",
                                one -> new ClassFacts(
                                        false,
                                        null,
                                        Map.of(),
                                        one.at("/spec/extendedResourceName").text()))
                        .alsoIn("v1beta1", "v1beta2"));
    }

    private static KindSpec<ClassFacts> ofClass(GroupKind kind, String plural, Function<Field, ClassFacts> reader) {
        return KindSpec.of(kind, "v1", plural, ClassFacts.class, reader).with(Trait.CLUSTER_SCOPED);
    }

    private static ClassFacts storageClass(Field one) {
        boolean usual = Stream.of("storageclass.kubernetes.io", "storageclass.beta.kubernetes.io")
                .anyMatch(domain -> one.at("/metadata/annotations")
                        .get(domain + "/is-default-class")
                        .text("")
                        .equals("true"));
        return new ClassFacts(usual, null, Map.of(), null);
    }

    private static KubeObject classed(KubeObject node, Join.Others others) {
        return node.facts() instanceof NodeFacts facts
                ? node.with(new NodeFacts(
                        facts.allocatable(),
                        NodeClasses.of(
                                node.meta().labels(),
                                Stream.concat(
                                                others.nodeLabels().stream(),
                                                NodeSharing.labelsThatClass(
                                                        node.meta().labels()))
                                        .distinct()
                                        .toList()),
                        facts.taints(),
                        facts.cards()))
                : node;
    }
}
