package io.podledger.aggregate.admission;

import io.podledger.kinds.spi.Declared;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One namespace as it stands, for a question about room in it. */
public interface AdmissionContext extends AdmissionObjects {
    /** One of its applications. */
    interface Member {
        AppRef application();

        @Nullable
        AppRef parent();

        @Nullable
        Declared declared();

        /** What it holds, and has yet to create or has reserved. */
        QuotaUse quotaUse();

        /** The same, if it declared that instead. */
        QuotaUse quotaUseIf(@Nullable Declared other);

        /** How many pods it has, with those that its descendants commit. */
        long podsCovered();

        /** How many more it should have now. */
        long podsLacking();
    }

    Map<String, QuotaFacts> quotas();

    /** Of all its applications, and its objects by number. */
    QuotaUse use();

    /** The quotas' keys, beside those of pods, that this has a sum for. */
    List<String> counted();

    List<? extends Member> members();

    /** The application and its descendants, as far as they exist. */
    List<? extends Member> tree(AppRef application);

    boolean follows(GroupKind kind);

    boolean hasUnreadable(GroupKind kind);

    /** Whether the cluster is known to have no such kind. Files have only the kinds of their objects. */
    boolean lacks(GroupKind kind);

    /** Those of every namespace that is kept with this one. */
    List<KubeObject> allNearby(GroupKind kind);

    /** It does not exist yet. */
    boolean isNew();

    String name();
}
