package io.podledger.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.cycle_detection.CycleDetector;
import com.tngtech.archunit.library.cycle_detection.Edge;
import io.podledger.model.GroupKind;
import java.time.Clock;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.podledger");
    private static final String[] PURE = {
        "io.podledger.model..",
        "io.podledger.aggregate.ledger..",
        "io.podledger.aggregate.internal",
        "io.podledger.aggregate.internal.commit",
        "io.podledger.aggregate.internal.sync",
        "io.podledger.aggregate.internal.books",
        "io.podledger.aggregate.internal.projection..",
        "io.podledger.aggregate.store..",
        "io.podledger.aggregate.measure.."
    };

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model            | org.yaml.snakeyaml
            kafka            | org.apache.kafka.clients org.apache.kafka.common
            ingest           | io.podledger.kafka  io.fabric8 org.apache.kafka.clients org.apache.kafka.common io.micrometer org.slf4j
            aggregate        | io.podledger.kafka org.rocksdb org.apache.kafka.streams org.apache.kafka.clients org.apache.kafka.common io.micrometer org.slf4j
            aggregate.ledger | io.podledger.aggregate.store io.podledger.aggregate.internal
            aggregate.store  | java
            aggregate.measure | io.podledger.aggregate.store io.podledger.aggregate.ledger
            aggregate.query  | io.podledger.aggregate.internal io.podledger.aggregate.store io.podledger.aggregate.ledger io.podledger.aggregate.measure
            writeback        | io.podledger.kafka io.fabric8 org.apache.kafka.clients org.apache.kafka.common org.slf4j
            api              | io.podledger.aggregate io.javalin org.eclipse.jetty jakarta.servlet io.micrometer org.slf4j io.prometheus javax.net
            """)
    void shouldUseOnlyWhatTheModuleMay(String module, String others) {
        String[] allowed = Stream.concat(
                        Stream.of(
                                "java",
                                "org.jspecify",
                                "com.fasterxml.jackson",
                                "io.podledger.model",
                                "io.podledger." + module),
                        Arrays.stream(others.split(" ", -1)))
                .map(name -> name + "..")
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage("io.podledger." + module + "..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(SOURCE);
    }

    @Test
    void shouldKeepTheLedgerFreeOfClocksThreadsAndIo() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.nio.file..", "java.util.concurrent..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Clock.class, InstantSource.class, System.class, Thread.class, Random.class)
                .orShould()
                .callMethodWhere(DescribedPredicate.describe(
                        "reads a clock or chance",
                        call -> Set.of("now", "randomUUID", "random", "getDefault", "systemDefault")
                                        .contains(call.getName())
                                && call.getTargetOwner().getPackageName().startsWith("java")))
                .check(SOURCE);
    }

    @Test
    void shouldKeepStreamsInternalsInOneClass() {
        noClasses()
                .that()
                .haveNameNotMatching(".*CommitHook.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..internals..")
                .check(SOURCE);
    }

    @Test
    void shouldKeepKafkasServerInOneClass() {
        noClasses()
                .that()
                .doNotHaveSimpleName("EmbeddedBroker")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("kafka..", "org.apache.kafka.server..", "org.apache.kafka.metadata..")
                .check(SOURCE);
    }

    @Test
    void shouldImportOnlyDownwardsInTheEngine() {
        List<String> layers = List.of("commit", "sync", "books", "projection");
        for (int i = 1; i < layers.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(layers.subList(0, i).stream()
                            .map(layer -> "..aggregate.internal." + layer)
                            .toArray(String[]::new))
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage("..aggregate.internal." + layers.get(i) + "..")
                    .check(SOURCE);
        }
    }

    @Test
    void shouldKnowNoKindByNameInTheEngine() {
        noClasses()
                .that()
                .resideInAPackage("..aggregate.internal..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..model.internal.kind.*")
                .orShould()
                .accessFieldWhere(DescribedPredicate.describe(
                        "names a kind", access -> access.getTargetOwner().isEquivalentTo(GroupKind.class)))
                .check(SOURCE);
    }

    /** A released class cannot move, so a deprecated front may reach the code that has taken its place. */
    @Test
    void shouldHaveNoCyclesAmongPackages() {
        var imports = new TreeMap<Import, String>(Comparator.comparing(Import::toString));
        SOURCE.forEach(type -> dependenciesBesideFronts(type).forEach(target -> {
            if (target.getPackageName().startsWith("io.podledger")
                    && !packageOf(target).equals(packageOf(type))) {
                imports.put(
                        new Import(packageOf(type), packageOf(target)),
                        type.getSimpleName() + " uses " + target.getSimpleName());
            }
        }));
        Set<String> packages = SOURCE.stream().map(ArchitectureTest::packageOf).collect(Collectors.toSet());

        assertThat(imports).hasSizeGreaterThan(100);
        assertThat(CycleDetector.detectCycles(packages, imports.keySet()).stream()
                        .map(cycle ->
                                cycle.getEdges().stream().map(imports::get).toList()))
                .isEmpty();
    }

    private record Import(String getOrigin, String getTarget) implements Edge<String> {}

    private static Stream<JavaClass> dependenciesBesideFronts(JavaClass type) {
        if (type.isAnnotatedWith(Deprecated.class)) {
            return Stream.empty();
        }
        Set<String> inFronts = type.getMembers().stream()
                .filter(member -> member.isAnnotatedWith(Deprecated.class))
                .map(JavaMember::getDescription)
                .collect(Collectors.toSet());
        return type.getDirectDependenciesFromSelf().stream()
                .filter(dependency -> inFronts.stream().noneMatch(dependency.getDescription()::startsWith))
                .map(dependency -> dependency.getTargetClass().getBaseComponentType());
    }

    /** Two classes of {@code quota} are in the signatures of {@code rules}, and so are counted with it. */
    private static String packageOf(JavaClass type) {
        return type.getName().matches(".*\\.quota\\.(PodClass|QuotaUse).*")
                ? "io.podledger.model.rules"
                : type.getPackageName();
    }
}
