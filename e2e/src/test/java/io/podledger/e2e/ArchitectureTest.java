package io.podledger.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Random;
import java.util.Set;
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
        "io.podledger.aggregate.store..",
        "io.podledger.aggregate.measure.."
    };

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model            | org.yaml.snakeyaml
            ingest           | io.fabric8 tools.jackson org.apache.kafka.clients org.apache.kafka.common io.micrometer org.slf4j
            aggregate        | org.rocksdb org.apache.kafka.streams org.apache.kafka.clients org.apache.kafka.common io.micrometer org.slf4j
            aggregate.ledger | io.podledger.aggregate.store
            aggregate.store  | java
            aggregate.measure | io.podledger.aggregate.store io.podledger.aggregate.ledger
            aggregate.query  | io.podledger.aggregate.store io.podledger.aggregate.ledger io.podledger.aggregate.measure
            writeback        | io.fabric8 org.apache.kafka.clients org.apache.kafka.common org.slf4j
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
}
