package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Broker;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.Kafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

@MostlyWaits
class HangingTransactionIT {
    private static final List<String> TOPICS = List.of("ledger-changelog", "completions");

    @Test
    void shouldAbortATransactionThatTheCoordinatorHasForgotten() throws Exception {
        Path data = Shell.directory("broker");
        try (var broker = Broker.start(data);
                var admin = Admin.create(Kafka.at(broker.brokers()))) {
            admin.createTopics(TOPICS.stream()
                            .map(name -> new NewTopic(name, 1, (short) 1))
                            .toList())
                    .all()
                    .get();
            send(broker.brokers(), "hanging").close(Duration.ZERO);
        }
        // When Kafka itself loses a marker, it is by a race that cannot be brought about at will.
        Files.write(data.resolve("kafka/__transaction_state-0/00000000000000000000.log"), new byte[0]);

        try (var broker = Broker.start(data);
                var producer = send(broker.brokers(), "later")) {
            producer.commitTransaction();

            TOPICS.forEach(topic ->
                    eventually(() -> assertThat(TestKafka.read(broker.brokers(), topic, new StringDeserializer()))
                            .extracting(ConsumerRecord::value)
                            .containsExactly("later")));
            eventually(() -> assertThat(broker.log()).contains("left hanging: partition=ledger-changelog-0"));
        }
    }

    private static KafkaProducer<String, String> send(String brokers, String value) throws Exception {
        var config = new HashMap<>(Kafka.at(brokers));
        config.put("transactional.id", value);
        var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
        producer.initTransactions();
        producer.beginTransaction();
        for (String topic : TOPICS) {
            producer.send(new ProducerRecord<>(topic, "k", value)).get();
        }
        return producer;
    }
}
