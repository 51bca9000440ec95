package io.podledger.kinds.namespace;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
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
