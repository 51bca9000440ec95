package io.podledger.kafka;

import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.event.EventCodec;
import io.podledger.model.event.InstallationSettings;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Where the installation keeps its settings. Each method throws a Failure if Kafka cannot be used. */
public record SettingsLog(Tail.Opener topics) {
    public Optional<InstallationSettings> read() {
        var last = new AtomicReference<InstallationSettings>();
        try (Tail tail = topics.open(Topic.INGESTERS)) {
            tail.readUntil(tail.ends(), partition -> partition == 0, entry -> {
                if (entry.keyText().equals(InstallationSettings.KEY)) {
                    parse(entry).ifPresent(last::set);
                }
            });
        }
        return Optional.ofNullable(last.get());
    }

    public void write(InstallationSettings settings) {
        try (var producer = new KafkaProducer<>(topics.client(), new StringSerializer(), new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(
                            Topic.INGESTERS.named(topics.prefix()), 0, InstallationSettings.KEY, Json.write(settings)))
                    .get();
        } catch (KafkaException | ExecutionException e) {
            throw Failure.unavailable("cannot write to Kafka: " + Failure.rootMessage(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A stranger's record is passed over. */
    private static Optional<InstallationSettings> parse(Tail.Entry entry) {
        try {
            return Optional.of(EventCodec.decode(entry.value(), InstallationSettings.class))
                    .filter(found -> found.historyDays() > 0);
        } catch (ProblemException e) {
            return Optional.empty();
        }
    }
}
