package io.podledger.e2e.frozen;

import io.podledger.aggregate.store.codec.Codec;
import io.podledger.api.route.Route;
import io.podledger.e2e.support.Commands;
import io.podledger.model.Records;
import io.podledger.model.Subtypes;
import io.podledger.model.Topic;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Facts;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A line for each command, route, topic and stored field. A later release may only add lines. */
final class Surface {

    private final Set<String> lines = new TreeSet<>();

    private Surface() {}

    static Set<String> current() throws ReflectiveOperationException {
        var surface = new Surface();
        surface.addInterfaces();
        surface.addStoredTypes();

        return surface.lines;
    }

    private void addInterfaces() {
        Commands.all().forEach((name, command) -> {
            lines.add("command " + name);
            command.getCommandSpec()
                    .options()
                    .forEach(option ->
                            Stream.of(option.names()).forEach(flag -> lines.add("command " + name + " " + flag)));
        });
        for (Route route : Route.values()) {
            lines.add("route " + route.style() + " " + route.path());
            route.parameters()
                    .forEach(parameter -> lines.add("route " + route.style() + " " + route.path() + " " + parameter));
        }
        Stream.of(Topic.values()).forEach(topic -> lines.add("topic " + topic.named("")));
    }

    private void addStoredTypes() throws ReflectiveOperationException {
        for (StoredFamily family : StoredFamily.all()) {
            addStored("stored " + family.store() + " " + family.letter(), family.type());
        }
        Subtypes.of(Facts.class)
                .forEach(facts ->
                        addStored("stored facts " + Records.layoutOf(facts).tag(), facts));
        var words = Class.forName(Codec.class.getPackageName() + ".Words").getDeclaredField("ALL");
        words.setAccessible(true);
        List<?> all = (List<?>) words.get(null);
        IntStream.range(0, all.size()).forEach(i -> lines.add("stored word " + i + " " + all.get(i)));
    }

    /** A line for each value, by its place in each layout on the way to it. No Java name of ours is in it. */
    private void addStored(String place, Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] parts = generic.getActualTypeArguments();
            List<String> marks = parts.length == 1 ? List.of("[]") : List.of("{key}", "{value}");
            IntStream.range(0, parts.length).forEach(i -> addStored(place + marks.get(i), parts[i]));
            return;
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isRecord()) {
            Iterator<RecordComponent> components =
                    Records.storedComponents(plain).iterator();
            Map<Integer, Class<?>> retired = Records.retiredComponents(plain);
            for (int i = 0; components.hasNext() || retired.containsKey(i); i++) {
                RecordComponent component = retired.containsKey(i) ? null : components.next();
                addStored(
                        place + "." + i + (component != null && Records.isNullable(component) ? "?" : ""),
                        component == null ? retired.get(i) : component.getGenericType());
            }
        } else if (plain.isEnum()) {
            Stream.of(plain.getEnumConstants())
                    .forEach(constant -> lines.add(place + " " + ((Enum<?>) constant).name()));
        } else if (plain.isSealed()) {
            Subtypes.of(plain)
                    .forEach(
                            one -> addStored(place + ":" + Records.layoutOf(one).tag(), one));
        } else {
            lines.add(place + " "
                    + (plain == Facts.class ? "facts" : plain == Amount.class ? "amount" : plain.getSimpleName()));
        }
    }
}
