package io.podledger.aggregate.query;

import io.podledger.aggregate.advice.StoredObjects;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import org.jspecify.annotations.Nullable;

/** Tells a namespace from an earlier one of its name, which was another tenant's. */
final class Tenancy {
    private Tenancy() {}

    /** Throws a Failure while the present figures of a granted namespace, or of any, are still its predecessor's. */
    static void requireCurrent(Replica store, String cluster, @Nullable String namespace, Grant grant) {
        for (Grant.Scope scope : grant.scopes()) {
            String name = scope.namespace();
            if (name != null
                    && scope.createdAt() != null
                    && (namespace == null || namespace.equals(name))
                    && new StoredObjects(store, new NamespaceKey(cluster, name))
                            .createdAt()
                            .filter(scope.createdAt()::isAfter)
                            .isPresent()) {
                throw Failure.unavailable("the books have yet to hear that namespace " + name + " was created");
            }
        }
    }
}
