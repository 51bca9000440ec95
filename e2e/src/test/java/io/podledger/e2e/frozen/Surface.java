package io.podledger.e2e.frozen;

import static java.util.Objects.requireNonNullElse;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.podledger.aggregate.ledger.ClusterEntry;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.api.Route;
import io.podledger.e2e.support.Commands;
import io.podledger.model.Records;
import io.podledger.model.Topic;
import io.podledger.model.internal.Subtypes;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A line for each command, route, topic and stored field. A later release may only add lines. */
final class Surface {
    /** A record's name is not stored, so it may change. These are the names that they were released under. */
    private static final Map<String, String> RENAMED = Map.of("MeterReading", "Accounts$Reading", "RunEnd", "Run$End");

    private final Set<String> lines = new TreeSet<>();
    private final Set<Class<?>> stored = new HashSet<>();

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
        new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.podledger.aggregate")
                        .stream()
                        .flatMap(type -> Stream.of(type.reflect().getDeclaredMethods()))
                        .filter(method -> method.getReturnType() == Key.class || method.getReturnType() == Range.class)
                        .forEach(method -> addStored(method.getGenericReturnType()));
        addStored(ClusterEntry.class);
        var words = Class.forName(Codec.class.getPackageName() + ".Words").getDeclaredField("ALL");
        words.setAccessible(true);
        List<?> all = (List<?>) words.get(null);
        IntStream.range(0, all.size()).forEach(i -> lines.add("stored word " + i + " " + all.get(i)));
    }

    private void addStored(Type type) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(this::addStored);
        } else if (type instanceof Class<?> plain && plain.getName().startsWith("io.podledger") && stored.add(plain)) {
            String name = "stored " + brief(plain.getName());
            RecordComponent[] components = requireNonNullElse(plain.getRecordComponents(), new RecordComponent[0]);
            for (int i = 0; i < components.length; i++) {
                lines.add(name + " " + i + " " + components[i].getName() + " "
                        + brief(components[i].getGenericType().getTypeName())
                        + (Records.isNullable(components[i]) ? "?" : ""));
                addStored(components[i].getGenericType());
            }
            for (Class<?> one : Subtypes.of(plain)) {
                lines.add(name + " case " + one.getSimpleName());
                addStored(one);
            }
            if (plain.isEnum()) {
                Stream.of(plain.getEnumConstants())
                        .forEach(constant -> lines.add(name + " constant " + ((Enum<?>) constant).name()));
            }
        }
    }

    private static String brief(String typeName) {
        String name = typeName.replaceAll("([a-z]+\\.)+", "");
        return RENAMED.getOrDefault(name, name);
    }
}
