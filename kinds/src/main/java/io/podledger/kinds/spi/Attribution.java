package io.podledger.kinds.spi;

import io.podledger.kinds.reader.YuniKornIds;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.PodSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides, from a pod alone, the one application that it belongs to. */
public final class Attribution {
    public static final String SPARK_SELECTOR = YuniKornIds.SPARK_SELECTOR;

    private static final List<Map.Entry<String, GroupKind>> BY_HASH_LABEL = List.of(
            Map.entry("rollouts-pod-template-hash", GroupKind.ROLLOUT),
            Map.entry("pod-template-hash", GroupKind.DEPLOYMENT));

    private Attribution() {}

    public static AppRef of(Meta pod, PodSpec spec) {
        return named(GroupKind.KUBEFLOW_APPLICATION, pod.label("sparkoperator.k8s.io/app-name"))
                .or(() -> named(GroupKind.APACHE_APPLICATION, pod.label("spark.operator/spark-app-name")))
                .or(() -> named(GroupKind.SPARK_SUBMIT, pod.label(SPARK_SELECTOR)))
                .or(() -> pod.controller().map(owner -> controlling(owner, pod)))
                .or(() -> named(GroupKind.YUNIKORN_APPLICATION, YuniKornIds.statedId(pod, spec)))
                .orElseGet(() -> AppRef.of(GroupKind.POD, pod.name()));
    }

    /** The schedule behind a Kubeflow application or one of its pods. */
    public static @Nullable AppRef schedule(Meta meta) {
        return meta.owner(GroupKind.KUBEFLOW_SCHEDULE)
                .or(() -> named(GroupKind.KUBEFLOW_SCHEDULE, meta.label("sparkoperator.k8s.io/scheduled-app-name")))
                .orElse(null);
    }

    private static Optional<AppRef> named(GroupKind kind, Optional<String> name) {
        return name.map(found -> AppRef.of(kind, Names.coerce(found)));
    }

    /** A ReplicaSet that is named with the pod's template hash stands for its Deployment or its Rollout. */
    public static AppRef controlling(Meta.Owner owner, Meta pod) {
        for (var hashed :
                owner.kind().equals(GroupKind.REPLICA_SET) ? BY_HASH_LABEL : List.<Map.Entry<String, GroupKind>>of()) {
            String suffix = pod.label(hashed.getKey()).map(hash -> "-" + hash).orElse("");
            int stem = owner.name().length() - suffix.length();
            if (!suffix.isEmpty() && stem > 0 && owner.name().endsWith(suffix)) {
                return AppRef.of(hashed.getValue(), owner.name().substring(0, stem));
            }
        }
        return owner.application();
    }

    /** The labels of the ReplicaSets that stand for their owners. */
    public static List<String> hashLabels() {
        return BY_HASH_LABEL.stream().map(Map.Entry::getKey).toList();
    }

    /** Tells an object that a pod has made which application that pod belongs to. */
    static KubeObject withPodsApplication(KubeObject object, Join.Others others) {
        Meta meta = object.meta();
        Meta.Owner maker =
                meta.maker().filter(owner -> owner.kind().equals(GroupKind.POD)).orElse(null);
        if (maker == null
                || maker.partOf() != null
                || (object.facts() instanceof PodFacts pod
                        && !of(meta, pod.spec()).equals(maker.application()))) {
            return object;
        }
        // What a pod has made outlasts it for a moment.
        AppRef partOf = others.find(object.kind(), meta.name())
                .flatMap(last -> last.meta().maker())
                .filter(last -> last.name().equals(maker.name()))
                .map(Meta.Owner::partOf)
                .or(() -> others.find(GroupKind.POD, maker.name())
                        .map(pod -> pod.facts() instanceof PodFacts facts ? of(pod.meta(), facts.spec()) : null))
                .orElse(null);
        var joined = new Meta.Owner(maker.kind(), maker.name(), maker.controller(), maker.uid(), partOf);
        return object.with(meta.with(
                meta.annotations(),
                meta.owners().stream()
                        .map(owner -> owner.equals(maker) ? joined : owner)
                        .toList()));
    }
}
