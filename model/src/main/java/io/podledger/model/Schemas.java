package io.podledger.model;

import java.util.stream.Stream;

/** Finds the {@link Schema} of a record, which may be that of an interface that it implements. */
public final class Schemas {
    private static final ClassValue<Integer> VERSIONS = new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
            Schema own = type.getAnnotation(Schema.class);
            return own != null
                    ? own.value()
                    : Stream.of(type.getInterfaces()).mapToInt(this::get).max().orElse(1);
        }
    };

    private Schemas() {}

    public static int of(Class<?> type) {
        return VERSIONS.get(type);
    }
}
