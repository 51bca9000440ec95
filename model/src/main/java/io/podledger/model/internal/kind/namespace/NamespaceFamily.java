package io.podledger.model.internal.kind.namespace;

import io.podledger.model.GroupKind;
import io.podledger.model.facts.NamespaceFacts;
import io.podledger.model.internal.kind.KindFamily;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.internal.read.Field;
import java.util.List;

public final class NamespaceFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(KindSpec.of(GroupKind.NAMESPACE, "v1", "namespaces", NamespaceFacts.class, NamespaceFamily::read)
                .with(Trait.NAMESPACE));
    }

    private static NamespaceFacts read(Field namespace) {
        return new NamespaceFacts(namespace.get("status").get("phase").fact("Active"));
    }
}
