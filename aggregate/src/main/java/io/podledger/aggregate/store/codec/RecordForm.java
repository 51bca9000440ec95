package io.podledger.aggregate.store.codec;

import io.podledger.model.Records;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record is a mask of the components that it has, and then those, in the order of its {@link Stored} layout. */
final class RecordForm {
    private static final int RETIRED = -1;

    private final Form<?>[] forms;
    private final MethodHandle[] getters;

    /** For each stored component, its place among the constructor's arguments. */
    private final int[] places;

    /** The arguments that stand for what is left out. */
    private final @Nullable Object[] absent;

    private final MethodHandle constructor;

    private RecordForm(Class<?> type) {
        List<RecordComponent> stored = Records.storedComponents(type);
        Map<Integer, Class<?>> retired = Records.retiredComponents(type);
        List<String> declared = Stream.of(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        forms = new Form<?>[stored.size() + retired.size()];
        getters = new MethodHandle[forms.length];
        places = new int[forms.length];
        absent = new Object[stored.size()];
        Iterator<RecordComponent> components = stored.iterator();
        for (int i = 0; i < forms.length; i++) {
            Class<?> former = retired.get(i);
            if (former != null) {
                forms[i] = Codec.formOf(former);
                places[i] = RETIRED;
                continue;
            }
            RecordComponent component = components.next();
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
            if (places[i] == RETIRED) {
                continue;
            }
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
        for (int i = 0; i < forms.length; i++) {
            if ((mask >> i & 1) == 1) {
                Object value = forms[i].reader().apply(in);
                if (places[i] != RETIRED) {
                    values[places[i]] = value;
                }
            }
        }
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
