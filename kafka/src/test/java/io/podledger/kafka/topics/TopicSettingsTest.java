package io.podledger.kafka.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.model.Failure;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSettingsTest {
    private static final KafkaNeeds NEEDS = new KafkaNeeds("p.");

    @ParameterizedTest
    @CsvSource({
        "other,1,PT24H",
        "delete.retention.ms,,PT24H",
        "delete.retention.ms,-1,PT24H",
        "delete.retention.ms,60000,PT1M"
    })
    void shouldTakeKafkasDefaultWhereABrokerGivesTombstonesNoLife(String setting, String value, Duration life) {
        assertThat(described(setting, value).tombstoneLife()).isEqualTo(life);
    }

    @Test
    void shouldNameWhatABrokerDoesNotDescribeAndRefuseOnlyAnUnknownCleanup() {
        KafkaNeeds.NeededTopic events = NEEDS.topics().get(0);

        assertThat(TopicCheck.compare(NEEDS, events, described("cleanup.policy", "delete")))
                .containsExactly(
                        new TopicCheck.Finding(
                                "p.events", false, "Kafka does not describe its retention.bytes, which should be -1"),
                        new TopicCheck.Finding(
                                "p.events",
                                false,
                                "Kafka does not describe its retention.ms, which should be 34560000000"));
        assertThat(TopicCheck.compare(NEEDS, events, described("other", "1"))).anyMatch(TopicCheck.Finding::fatal);
        assertThatThrownBy(() -> described("other", "1").cleanup("p.events"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("cleanup.policy of topic p.events");
    }

    private static TopicSettings described(String setting, String value) {
        return new TopicSettings(new Config(List.of(new ConfigEntry(setting, value))));
    }
}
