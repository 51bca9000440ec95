package io.podledger.model.facts;

import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.Stored;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept of one Kubernetes object.
 *
 * @param facts absent in a stub: the object exists, but could not be read
 * @param problem why it could not be read, wholly or in part
 */
@Stored("kind meta facts problem")
public record KubeObject(
        GroupKind kind,
        Meta meta,
        @Nullable Facts facts,
        @Nullable Problem problem) {
    public KubeObject stub(Problem reason) {
        return new KubeObject(kind, Meta.bare(meta.namespace(), meta.name(), meta.uid()), null, reason);
    }

    public KubeObject with(Meta changed) {
        return new KubeObject(kind, changed, facts, problem);
    }

    public AppRef reference() {
        return AppRef.of(kind, meta.name());
    }

    public KubeObject with(Facts changed) {
        return new KubeObject(kind, meta, changed, problem);
    }
}
