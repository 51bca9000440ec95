package io.podledger.aggregate.store.codec;

import io.podledger.model.Records;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record is a mask of the components that it has, and then those, in the order of its {@link Stored} layout. */
final class RecordForm {
    private final Form<?>[] forms;
    private final MethodHandle[] getters;

    /** For each stored component, its place among the constructor's arguments. */
    private final int[] places;

    /** The arguments that stand for what is left out. */
    private final @Nullable Object[] absent;

    private final MethodHandle constructor;

    private RecordForm(Class<?> type) {
        List<RecordComponent> stored = Records.storedComponents(type);
        List<String> declared = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        forms = new Form<?>[stored.size()];
        getters = new MethodHandle[stored.size()];
        places = new int[stored.size()];
        absent = new Object[stored.size()];
        for (int i = 0; i < forms.length; i++) {
            RecordComponent component = stored.get(i);
            forms[i] = Codec.formOf(component.getGenericType());
            getters[i] = Records.getter(component);
            places[i] = declared.indexOf(component.getName());
            absent[places[i]] = Records.isNullable(component) ? null : forms[i].usual();
        }
        constructor = Records.constructor(type);
    }

    static Form<Object> of(Class<?> type) {
        var form = new RecordForm(type);
        return new Form<>(form::write, form::read);
    }

    private void write(ByteWriter out, Object record) {
        var values = new Object[getters.length];
        long mask = 0;
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = (Object) getters[i].invokeExact(record);
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
            mask |= Objects.equals(absent[places[i]], values[i]) ? 0 : 1L << i;
        }
        out.unsigned(mask);
        for (int i = 0; i < values.length; i++) {
            if ((mask >> i & 1) == 1) {
                forms[i].untyped().writer().accept(out, values[i]);
            }
        }
    }

    private Object read(ByteReader in) {
        long mask = in.unsigned();
        if (mask >> forms.length != 0) {
            throw Codec.fromNewerRelease();
        }
        @Nullable Object[] values = absent.clone();
        for (int i = 0; i < values.length; i++) {
            if ((mask >> i & 1) == 1) {
                values[places[i]] = forms[i].reader().apply(in);
            }
        }
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
