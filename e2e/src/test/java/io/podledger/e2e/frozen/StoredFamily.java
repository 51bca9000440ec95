package io.podledger.e2e.frozen;

import io.podledger.aggregate.advice.SampleKeys;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.NamespaceKey;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The keys of one store that begin with one letter, and the type of their values. */
record StoredFamily(String store, char letter, Class<?> type) {
    /** The ledger's families of schema 1 that its upgrade takes away. The frozen answers show that it reads them whole. */
    static final String MIGRATED = "khQJIPzupvfiw";

    private static final List<Object> ARGUMENTS = List.of(
            "c",
            GroupKind.POD,
            AppRef.of(GroupKind.POD, "p"),
            new NamespaceKey("c", Names.CLUSTER_SCOPE),
            Timer.Queue.EXPIRY);

    static Set<StoredFamily> all() throws ReflectiveOperationException {
        var families = new HashSet<StoredFamily>();
        for (var store :
                Map.of("ledger", StoreKeys.class, "samples", SampleKeys.class).entrySet()) {
            for (Method method : store.getValue().getDeclaredMethods()) {
                if (method.getReturnType() == Key.class || method.getReturnType() == Range.class) {
                    method.setAccessible(true);
                    Object made = method.invoke(
                            null,
                            Stream.of(method.getParameterTypes())
                                    .map(type -> ARGUMENTS.stream()
                                            .filter(type::isInstance)
                                            .findFirst()
                                            .orElseThrow())
                                    .toArray());
                    Key<?> key = made instanceof Range<?> range ? range.key("") : (Key<?>) made;
                    families.add(new StoredFamily(store.getKey(), key.text().charAt(0), key.type()));
                }
            }
        }
        return families;
    }

    static boolean isMigrated(String store, String key) {
        return store.equals("ledger") && (MIGRATED.indexOf(key.charAt(0)) >= 0 || key.matches("d/[^/]+/EXPIRY/.*"));
    }

    /** These have lost or gained a component since schema 1, and so are written otherwise. */
    static boolean hasChangedLayout(String store, String key) {
        return store.equals("ledger") && "nNayto".indexOf(key.charAt(0)) >= 0;
    }
}
