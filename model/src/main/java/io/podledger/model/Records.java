package io.podledger.model;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reflection on records, for the codecs. */
public final class Records {
    private static final String RETIRED = "-";

    private Records() {}

    public static boolean isNullable(RecordComponent component) {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    /** It takes the components as one array, and returns an Object. */
    public static MethodHandle constructor(Class<?> type) {
        List<Class<?>> components = Stream.of(type.getRecordComponents())
                .<Class<?>>map(RecordComponent::getType)
                .toList();
        try {
            return lookup(type)
                    .findConstructor(type, MethodType.methodType(void.class, components))
                    .asType(MethodType.genericMethodType(components.size()))
                    .asSpreader(Object[].class, components.size());
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type + " cannot be made", e);
        }
    }

    /** It takes and returns an Object. */
    public static MethodHandle getter(RecordComponent component) {
        try {
            return lookup(component.getDeclaringRecord())
                    .unreflect(component.getAccessor())
                    .asType(MethodType.genericMethodType(1));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(component + " cannot be read", e);
        }
    }

    private static MethodHandles.Lookup lookup(Class<?> type) throws IllegalAccessException {
        return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    }

    /** Throws IllegalArgumentException for a record that has none. */
    public static Stored layoutOf(Class<?> type) {
        Stored layout = type.getAnnotation(Stored.class);
        if (layout == null) {
            throw new IllegalArgumentException(type + " cannot be stored: it has no @Stored layout");
        }
        return layout;
    }

    /** By place in the layout, the types of the components that it no longer has. */
    public static Map<Integer, Class<?>> retiredComponents(Class<?> type) {
        String[] names = layoutOf(type).value().strip().split("\\s+", -1);
        var retired = new TreeMap<Integer, Class<?>>();
        for (int place = 0; place < names.length; place++) {
            if (names[place].equals(RETIRED)) {
                retired.put(place, layoutOf(type).retired()[retired.size()]);
            }
        }
        return retired;
    }

    /** In the order in which they are stored. Throws IllegalArgumentException unless the layout names each once. */
    public static List<RecordComponent> storedComponents(Class<?> type) {
        Map<String, RecordComponent> byName = Stream.of(type.getRecordComponents())
                .collect(Collectors.toMap(RecordComponent::getName, component -> component));
        List<String> names = Stream.of(layoutOf(type).value().split("\\s+", -1))
                .filter(name -> !name.isEmpty() && !name.equals(RETIRED))
                .toList();
        if (names.size() != byName.size() || !names.containsAll(byName.keySet())) {
            throw new IllegalArgumentException(
                    "the @Stored layout of " + type + " must name each of " + new TreeSet<>(byName.keySet()) + " once");
        }
        return names.stream().map(name -> requireNonNull(byName.get(name))).toList();
    }
}
