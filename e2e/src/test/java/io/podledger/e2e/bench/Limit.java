package io.podledger.e2e.bench;

import io.podledger.kafka.Tail;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The work that no design could spare: to read each event, apply the kind's rules to it, and add up what is held. */
final class Limit {
    private record Application(String namespace, AppRef name) {}

    private final Map<String, Holding> pods = new HashMap<>();
    private final Map<Application, Amount> applications = new HashMap<>();
    private final Map<String, Amount> namespaces = new HashMap<>();

    private Limit() {}

    /** Prints the seconds that it took, and the total. Each thread has a consumer of its own, as those of serve have. */
    static void run(Tail.Opener topic, int threads) {
        long began = System.nanoTime();
        long millicpu = IntStream.range(0, threads)
                .mapToObj(thread -> IntStream.iterate(thread, i -> i < topic.partitions(), i -> i + threads)
                        .mapToObj(i -> new TopicPartition(topic.prefix() + "events", i))
                        .toList())
                .map(partitions -> CompletableFuture.supplyAsync(
                        () -> new Limit().read(topic, partitions), task -> new Thread(task).start()))
                .toList()
                .stream()
                .mapToLong(CompletableFuture::join)
                .sum();
        System.out.println((System.nanoTime() - began) / 1e9 + " " + millicpu);
    }

    private long read(Tail.Opener topic, List<TopicPartition> partitions) {
        var config = new HashMap<>(topic.client());
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        try (var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            long left = consumer.endOffsets(partitions).values().stream()
                    .mapToLong(end -> end)
                    .sum();
            while (left > 0) {
                var records = consumer.poll(Duration.ofSeconds(1));
                records.forEach(record -> apply(EventCodec.decode(record.value())));
                left -= records.count();
            }
        }
        return namespaces.values().stream()
                .mapToLong(held -> held.get(Amount.CPU).longValue())
                .sum();
    }

    private void apply(Event event) {
        if (event instanceof Event.Seen seen) {
            Holding holding = Kinds.contributionOf(seen.object()).holding();
            if (holding != null) {
                add(seen.namespace(), pods.put(seen.object().meta().uid(), holding), -1);
                add(seen.namespace(), holding, 1);
            }
        } else if (event instanceof Event.Deleted deleted) {
            add(deleted.namespace(), pods.remove(deleted.uid()), -1);
        }
    }

    private void add(String namespace, Holding holding, int sign) {
        if (holding != null) {
            Amount change = holding.held().times(sign);
            applications.merge(new Application(namespace, holding.application()), change, Amount::plus);
            namespaces.merge(namespace, change, Amount::plus);
        }
    }
}
