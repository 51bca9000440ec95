package io.podledger.e2e.frozen;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiHasChangeStatus;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JavaApiTest {
    /** What has been added to the API on purpose since the last release. */
    private static final Set<String> ADDED = Set.of();

    private static Path current;

    @BeforeAll
    static void write(@TempDir Path folder) throws Exception {
        current = folder.resolve("api.jar");
        JavaApi.write(current);
    }

    @ParameterizedTest
    @MethodSource("io.podledger.e2e.frozen.Release#all")
    void shouldBreakNoProgramThatWasCompiledOrWrittenAgainstARelease(Release release) {
        Map<String, JApiCompatibility> parts = partsSince(release);

        assertThat(parts).hasSizeGreaterThan(2000);
        assertThat(parts.entrySet().stream()
                        .flatMap(part -> part.getValue().getCompatibilityChanges().stream()
                                .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                                .map(change -> part.getKey() + ": " + change.getType())))
                .isEmpty();
    }

    @Test
    void shouldAddToTheApiOnlyOnPurpose() {
        Map<String, JApiCompatibility> parts =
                partsSince(Release.all().reduce((earlier, later) -> later).orElseThrow());
        parts.values().removeIf(part -> ((JApiHasChangeStatus) part).getChangeStatus() != JApiChangeStatus.NEW);

        assertThat(parts.keySet())
                .as("make it package-private, move it to a package named internal, or mark the member @Internal")
                .containsExactlyInAnyOrderElementsOf(ADDED);
    }

    /** Each class and member by name, with what has become of it. */
    private static Map<String, JApiCompatibility> partsSince(Release release) {
        var comparator = new JarArchiveComparator(new JarArchiveComparatorOptions());
        var parts = new TreeMap<String, JApiCompatibility>();
        for (JApiClass type : comparator.compare(
                new JApiCmpArchive(release.folder().resolve("api.jar").toFile(), release.toString()),
                new JApiCmpArchive(current.toFile(), "current"))) {
            String name = type.getFullyQualifiedName().substring("io.podledger.".length());
            parts.put(name, type);
            if (type.getChangeStatus() != JApiChangeStatus.NEW) {
                type.getFields().forEach(field -> parts.put(name + "." + field.getName(), field));
                Stream.concat(type.getConstructors().stream(), type.getMethods().stream())
                        .forEach(code -> parts.put(
                                name + "." + code.getName()
                                        + code.getParameters().stream()
                                                .map(parameter ->
                                                        parameter.getType().replaceAll(".*[.$]", ""))
                                                .collect(Collectors.joining(",", "(", ")"))
                                        + (code.getChangeStatus() == JApiChangeStatus.REMOVED ? " of " + release : ""),
                                code));
            }
        }
        return parts;
    }
}
