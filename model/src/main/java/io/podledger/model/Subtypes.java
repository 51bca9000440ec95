package io.podledger.model;

import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The records that implement an interface, for the codecs. */
public final class Subtypes {
    /** A service that knows the records of an interface that is not sealed. */
    public interface Registry {
        /** Empty for an interface that it does not know. */
        List<Class<?>> implementing(Class<?> type);
    }

    private Subtypes() {}

    /** Empty for anything but an interface whose records are all known. */
    public static List<Class<?>> of(Class<?> type) {
        if (!type.isInterface()) {
            return List.of();
        } else if (type.isSealed()) {
            return Stream.of(type.getPermittedSubclasses())
                    .flatMap(one -> one.isInterface() ? of(one).stream() : Stream.of(one))
                    .toList();
        }
        return ServiceLoader.load(Registry.class, Subtypes.class.getClassLoader()).stream()
                .flatMap(registry -> registry.get().implementing(type).stream())
                .toList();
    }
}
