package io.podledger.aggregate.admission;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The objects that admission looks at: those of one namespace, and those that are in none. */
public interface AdmissionObjects {
    Optional<KubeObject> find(GroupKind kind, String name);

    /** In the order of their names. It is read as far as it is needed, and must be closed. */
    Stream<KubeObject> scan(GroupKind kind);

    /** Whether an object of that kind that is not here does not exist. */
    boolean hasAll(GroupKind kind);

    default List<KubeObject> all(GroupKind kind) {
        try (Stream<KubeObject> objects = scan(kind)) {
            return objects.toList();
        }
    }

    /** Only what some manifests bring. */
    static AdmissionObjects of(List<KubeObject> manifests) {
        return new AdmissionObjects() {
            @Override
            public Optional<KubeObject> find(GroupKind kind, String name) {
                return scan(kind)
                        .filter(object -> object.meta().name().equals(name))
                        .findFirst();
            }

            @Override
            public Stream<KubeObject> scan(GroupKind kind) {
                return manifests.stream().filter(object -> object.kind().equals(kind));
            }

            @Override
            public boolean hasAll(GroupKind kind) {
                return false;
            }
        };
    }
}
