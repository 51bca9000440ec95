package io.podledger.kinds.spi;

import io.podledger.kinds.reader.YuniKornIds;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides, from a pod alone, the one application that it belongs to. */
public final class Attribution {
    public static final String SPARK_SELECTOR = YuniKornIds.SPARK_SELECTOR;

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

    /** A ReplicaSet that is named with the pod's template hash stands for its Deployment. */
    public static AppRef controlling(Meta.Owner owner, Meta pod) {
        String suffix = pod.label("pod-template-hash").map(hash -> "-" + hash).orElse("");
        int stem = owner.name().length() - suffix.length();
        if (owner.kind().equals(GroupKind.REPLICA_SET)
                && !suffix.isEmpty()
                && stem > 0
                && owner.name().endsWith(suffix)) {
            return AppRef.of(GroupKind.DEPLOYMENT, owner.name().substring(0, stem));
        }
        return owner.application();
    }
}
