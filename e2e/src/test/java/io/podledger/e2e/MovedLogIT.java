package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.ControlPlane;
import io.podledger.e2e.support.MostlyWaits;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.Tenant;
import io.podledger.e2e.support.TestKafka;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.model.Json;
import io.podledger.model.event.Event;
import java.time.Instant;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** The log is copied to other topics, as a move to another Kafka does, and its offsets there are lower. */
@MostlyWaits
class MovedLogIT {
    private static final int EXPIRED = 5000;

    private final ControlPlane plane = ControlPlane.get();

    @Test
    void shouldFollowANewIngesterWhoseEpochIsLowerThanTheLastOnes() {
        Tenant ns = plane.namespace("moved");
        ns.pod("stays", 1, "");
        ns.pod("goes", 2, "");
        try (var producer = new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new StringSerializer())) {
            TopicSetup.prepare(TestKafka.client(), "before.", 1, null);
            TopicSetup.prepare(TestKafka.client(), "after.", 1, null);
            String claim = new String(Json.write(new Event.EpochClaim("local", Instant.now(), "earlier")), UTF_8);
            IntStream.range(0, EXPIRED).forEach(i -> {
                var unused = producer.send(new ProducerRecord<>("before.events", "local/", claim));
            });
            producer.flush();
            try (Product up = up("before.")) {
                up.awaitCores(ns.path(), "held", 3);
                up.stop();
            }
            TestKafka.read(TestKafka.brokers(), "before.events").stream()
                    .skip(EXPIRED)
                    .forEach(record -> {
                        var unused = producer.send(new ProducerRecord<>("after.events", record.key(), record.value()));
                    });
        }
        ns.delete("pod/goes");
        ns.pod("comes", 4, "");

        try (Product up = up("after.")) {
            up.awaitCores(ns.path(), "held", 5);

            assertThat(up.get("/v1/status").at("/clusters/0/epoch").asLong()).isLessThan(EXPIRED);
            eventually(() -> assertThat(up.get("/v1/completions").get("items"))
                    .map(run -> run.get("name").asText())
                    .containsExactly("goes"));
        }
    }

    private Product up(String prefix) {
        return Product.start("up --namespaces moved " + TestKafka.flags(prefix) + " --data-dir "
                + Shell.directory("data") + " --kubeconfig " + plane.kubeconfig());
    }
}
