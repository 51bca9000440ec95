package io.podledger.e2e;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMembers;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.podledger.aggregate.advice.SampleKeys;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.api.peer.PeerQueries;
import io.podledger.model.GroupKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String ROOT = "io.podledger.";
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.podledger");

    /** The engine's packages. Each may use only those before it. */
    private static final List<String> ENGINE =
            List.of("store..", "sync", "live", "totals", "spans", "runs", "admission");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model     |                       | java
            kinds     |                       | org.yaml.snakeyaml
            kafka     |                       | org.apache.kafka kafka org.slf4j
            ingest    | kinds kafka           | io.fabric8 org.apache.kafka.clients org.apache.kafka.common io.micrometer org.slf4j javax.net
            aggregate | kinds kafka           | org.rocksdb org.apache.kafka.streams org.apache.kafka.clients org.apache.kafka.common io.micrometer org.slf4j
            history   | kinds kafka aggregate | org.duckdb org.apache.kafka.clients org.apache.kafka.common org.slf4j
            migration | kinds aggregate       | java
            audit     | kinds kafka aggregate history | org.duckdb org.apache.kafka.clients org.apache.kafka.common
            api       | kinds kafka aggregate history | io.javalin org.eclipse.jetty jakarta.servlet io.micrometer org.slf4j io.prometheus javax.net
            writeback | kinds kafka           | io.fabric8 org.apache.kafka.clients org.apache.kafka.common org.slf4j
            """)
    void shouldUseOnlyWhatTheModuleMay(String module, String modules, String libraries) {
        String[] allowed = Stream.concat(
                        words("model " + module + " " + requireNonNullElse(modules, ""))
                                .map(ROOT::concat),
                        words("java org.jspecify com.fasterxml.jackson " + libraries))
                .map(name -> name + "..")
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage(ROOT + module + "..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(SOURCE);
    }

    @Test
    void shouldHaveNoCyclesAmongPackages() {
        slices().matching(ROOT + "(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void shouldImportOnlyDownwardsInTheEngine() {
        for (int i = 0; i < ENGINE.size(); i++) {
            noClasses()
                    .that()
                    .resideInAPackage(ROOT + "aggregate." + ENGINE.get(i))
                    .should()
                    .dependOnClassesThat(resideInAPackage(ROOT + "aggregate..")
                            .and(resideOutsideOfPackages(inAggregate(ENGINE.subList(0, i + 1)))))
                    .check(SOURCE);
        }
    }

    @Test
    void shouldKeepTheFoldFreeOfClocksThreadsAndIo() {
        noClasses()
                .that(resideInAnyPackage(inAggregate(ENGINE))
                        .or(resideInAnyPackage(
                                ROOT + "model..",
                                ROOT + "kinds..",
                                ROOT + "aggregate",
                                ROOT + "aggregate.advice",
                                ROOT + "aggregate.billing")))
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

    /** Admission does know kinds: the API server itself treats claims, classes and rollouts each in its own way. */
    @Test
    void shouldKeepTheBooksWithNoKindInMindButPod() {
        noClasses()
                .that(resideInAnyPackage(inAggregate(ENGINE.subList(0, ENGINE.indexOf("admission"))))
                        .or(resideInAPackage(ROOT + "aggregate")))
                .should()
                .dependOnClassesThat(
                        resideInAPackage(ROOT + "kinds..").and(resideOutsideOfPackages(ROOT + "kinds.spi")))
                .orShould()
                .accessFieldWhere(DescribedPredicate.describe(
                        "names a kind",
                        access -> access.getTargetOwner().isEquivalentTo(GroupKind.class)
                                && !access.getName().equals("POD")))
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
    void shouldLayEachStoreOutInOneClass() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(StoreKeys.class, SampleKeys.class, Range.class, Key.class)
                .and()
                .doNotHaveSimpleName("OldKeys")
                .should()
                .callConstructorWhere(DescribedPredicate.describe(
                        "makes a key",
                        call -> call.getTargetOwner().isEquivalentTo(Key.class)
                                || call.getTargetOwner().isEquivalentTo(Range.class)))
                .check(SOURCE);
    }

    @Test
    void shouldNameEveryQueryThatGoesBetweenInstances() {
        assertThat(SOURCE.stream()
                        .filter(type -> type.isRecord() && type.isAssignableTo(PartitionQuery.class))
                        .map(type -> PeerQueries.nameOf(type.reflect())))
                .contains("status")
                .doesNotHaveDuplicates();
    }

    @Test
    void shouldUseEachClassNameOnceAndDeprecateNone() {
        assertThat(SOURCE.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
        noClasses().should().beAnnotatedWith(Deprecated.class).check(SOURCE);
        noMembers().should().beAnnotatedWith(Deprecated.class).check(SOURCE);
    }

    @Test
    void shouldHaveALineInTheMapForEachPackage() throws IOException {
        String map = Files.readString(Path.of("../docs/architecture.md"))
                .split("\n## The map\n", -1)[1]
                .split("\n## ", -1)[0];

        assertThat(Pattern.compile("(?m)^\\| \\**`([a-z0-9.]+)`")
                        .matcher(map)
                        .results()
                        .map(line -> ROOT + line.group(1)))
                .containsExactlyInAnyOrderElementsOf(
                        SOURCE.stream().map(JavaClass::getPackageName).collect(Collectors.toSet()));
    }

    private static String[] inAggregate(List<String> packages) {
        return packages.stream().map(name -> ROOT + "aggregate." + name).toArray(String[]::new);
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.strip().split(" +", -1));
    }
}
