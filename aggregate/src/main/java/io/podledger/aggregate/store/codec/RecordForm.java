package io.podledger.aggregate.store.codec;

import io.podledger.model.Records;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record is a mask of the components that it has, and then those in order. So a release may add components at the
 * end of a stored record, and may not move, remove or retype one.
 */
final class RecordForm {
    private final Form<?>[] forms;
    private final MethodHandle[] getters;
    private final @Nullable Object[] absent;
    private final MethodHandle constructor;

    private RecordForm(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        forms = new Form<?>[components.length];
        getters = new MethodHandle[components.length];
        absent = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            forms[i] = Codec.formOf(components[i].getGenericType());
            getters[i] = Records.getter(components[i]);
            absent[i] = Records.isNullable(components[i]) ? null : forms[i].usual();
        }
        constructor = Records.constructor(type);
    }

    static Form<Object> of(Class<?> type) {
        var form = new RecordForm(type);
        return new Form<>(form::write, form::read);
    }

    private void write(Output out, Object record) {
        var values = new Object[getters.length];
        long mask = 0;
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = (Object) getters[i].invokeExact(record);
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
            mask |= Objects.equals(absent[i], values[i]) ? 0 : 1L << i;
        }
        out.unsigned(mask);
        for (int i = 0; i < values.length; i++) {
            if ((mask >> i & 1) == 1) {
                forms[i].untyped().writer().accept(out, values[i]);
            }
        }
    }

    private Object read(Input in) {
        long mask = in.unsigned();
        if (mask >> forms.length != 0) {
            throw Codec.fromNewerRelease();
        }
        @Nullable Object[] values = absent.clone();
        for (int i = 0; i < values.length; i++) {
            if ((mask >> i & 1) == 1) {
                values[i] = forms[i].reader().apply(in);
            }
        }
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
