package io.podledger.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.spark.SparkFamily;
import io.podledger.kinds.spark.SparkSize;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.quota.PodCharge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Figures recorded from the real ResourceQuota controller, and from Spark's own pod builders. */
class RecordedCasesTest {
    @TestFactory
    Stream<DynamicTest> shouldChargeWhatKubernetesCharged() throws IOException {
        return cases(
                "pods",
                "pods.json",
                79,
                (pod, expected) -> assertThat(
                                Json.tree(Kinds.contributionOf(pod).holding().held()))
                        .isEqualTo(expected));
    }

    @TestFactory
    Stream<DynamicTest> shouldSizeWhatSparkBuilt() throws IOException {
        return cases("spark", "applications.json", 62, (application, expected) -> {
            if (expected.has("invalid")) {
                assertThatThrownBy(() -> SparkFamily.sizeOf(application)).hasMessageContaining("is not a Spark size");
                return;
            }
            SparkSize size = SparkFamily.sizeOf(application).orElseThrow();
            assertThat(Json.tree(Map.of(
                            "driver", PodCharge.of(size.driver()).amount().without(Amount.PODS),
                            "executor", PodCharge.of(size.executor()).amount().without(Amount.PODS),
                            "executors", size.executors().initial())))
                    .isEqualTo(expected);
        });
    }

    private static Stream<DynamicTest> cases(
            String folder, String input, int count, BiConsumer<KubeObject, JsonNode> check) throws IOException {
        Path cases = Path.of("src/test/resources/cases", folder);
        JsonNode expected = Json.read(Files.readAllBytes(cases.resolve("expected.json")), JsonNode.class);
        List<KubeObject> objects = Yaml.objects(Files.readAllBytes(cases.resolve(input)));
        assertThat(objects).hasSize(count);
        // Through JSON, since the ledger sees only what survives the trip over Kafka.
        return objects.stream()
                .map(object -> DynamicTest.dynamicTest(
                        object.meta().namespace(),
                        () -> check.accept(
                                Json.read(Json.write(object), KubeObject.class),
                                expected.get(object.meta().namespace()))));
    }
}
