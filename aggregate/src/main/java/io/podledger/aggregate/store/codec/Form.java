package io.podledger.aggregate.store.codec;

import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one type are written and read.
 *
 * @param usual a record leaves a component out when it has this value
 */
record Form<T>(
        BiConsumer<ByteWriter, T> writer,
        Function<ByteReader, T> reader,
        @Nullable T usual) {
    Form(BiConsumer<ByteWriter, T> writer, Function<ByteReader, T> reader) {
        this(writer, reader, null);
    }

    /** For reflection, which has values as objects. The declared type that chose the form vouches for them. */
    @SuppressWarnings("unchecked")
    Form<Object> untyped() {
        return (Form<Object>) this;
    }
}
