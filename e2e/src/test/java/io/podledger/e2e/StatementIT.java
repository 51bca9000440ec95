package io.podledger.e2e;

import static io.podledger.e2e.support.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.PlayedIngest;
import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.e2e.support.TestKafka;
import io.podledger.ingest.EventWriter;
import io.podledger.ingest.MirrorChange;
import io.podledger.kafka.Partitioner;
import io.podledger.kafka.topics.TopicSetup;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import io.podledger.model.facts.KubeObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** A month that is closed, and what happens afterwards. */
class StatementIT {
    private static final String POD =
            "{'apiVersion':'v1','kind':'Pod','metadata':{'name':'%s','namespace':'%s','uid':'%1$s','labels':{'team':'%s'}},'spec':{'nodeName':'n','containers':[{'name':'c','resources':{'requests':{'cpu':'%d'}}}]},'status':{'phase':'Running'}}";

    @Test
    void shouldKeepAStatementAsItWasAndNameALateCorrection() throws IOException {
        Path files = Shell.directory("statement");
        Path march = files.resolve("march");
        Path teams = Files.writeString(files.resolve("teams.yaml"), "teams: {ml: {aliases: [ML]}}");
        Path prices = Files.writeString(
                files.resolve("prices.yaml"),
                "{currency: EUR, zone: Europe/Berlin, rates: [{node: {type: none}, hourly: 3}, {cpu: 0.05}]}");
        try (var producer =
                new KafkaProducer<>(TestKafka.client(), new StringSerializer(), new ByteArraySerializer())) {
            var played = new PlayedIngest(PlayedIngest.to(producer), "statement.", TopicSetup.DEFAULT_PARTITIONS);
            played.put(read(
                    "{'apiVersion':'v1','kind':'Node','metadata':{'name':'n'},'status':{'allocatable':{'cpu':'10'}}}"));
            Stream.of(
                            POD.formatted("a", "ml", "ML", 3),
                            POD.formatted("b", "web", "<b>web", 1),
                            POD.formatted("c", "system", "ops", 1))
                    .forEach(pod -> played.put(read(pod)));
            IntStream.range(0, 33).forEach(day -> played.pass(Duration.ofDays(1)));
            IntStream.range(0, 40).forEach(beat -> played.pass(Duration.ofSeconds(10)));
            try (Product serve = Product.start("serve " + TestKafka.flags("statement.") + " --data-dir "
                    + files.resolve("data") + " --teams " + teams + " --prices " + prices)) {
                played.awaitCaughtUp(serve);
                String server = " --server " + serve.url();
                String close = "statement --share-idle --share-namespaces system -o json --out " + march + server
                        + " --month ";
                assertThat(Product.run(close + "2026-04").err()).contains("2026-04 is not final");
                assertThat(Product.run(close + "this-month").err()).containsPattern("\\d{4}-\\d\\d is not final");

                JsonNode statement = Product.run(close + "2026-03").json();

                // Berlin's March ends at 22:00 UTC, and the records begin at its 01:00.
                assertThat(statement.at("/report/total/cost").asText()).isEqualTo("371");
                assertThat(march.resolve("team-ml.html"))
                        .content()
                        .contains("111.30", "278.25")
                        .doesNotContain("web");
                assertThat(march)
                        .isDirectoryContaining("glob:**/focus.csv")
                        .isDirectoryNotContaining(file -> file.toString().contains("<"));
                assertThat(Product.run(close + "2026-03").err()).contains("has a statement already");

                Files.writeString(teams, "teams: {research: {aliases: [ML]}}");
                eventually(() -> assertThat(serve.get("/v1/teams").findValuesAsText("team"))
                        .contains("research"));
                assertThat(Product.run("statement --check " + march + server).output())
                        .contains("still give");

                var source = new Source(
                        "late",
                        Source.Origin.FILES,
                        null,
                        TopicSetup.DEFAULT_PARTITIONS,
                        null,
                        "team",
                        List.of(),
                        List.of(),
                        null,
                        true);
                var late = new EventWriter(
                        "late",
                        0,
                        source,
                        key -> Partitioner.partitionOf(key, source.partitions()),
                        (partition, event) -> PlayedIngest.to(producer)
                                .accept(new ProducerRecord<>(
                                        "statement.events", partition, event.key(), Json.write(event))));
                Instant since = Instant.parse("2026-03-31T20:00:00Z");
                late.write(new MirrorChange.Snapshot(
                        since, GroupKind.POD, null, List.of(read(POD.formatted("d", "ml", "ML", 2)))));
                for (int seconds = 0; seconds < 3 * 3600; seconds += 20) {
                    late.write(new MirrorChange.Beat(
                            since.plusSeconds(seconds), Map.of(GroupKind.POD, KindStatus.LIVE), null));
                }
                eventually(() -> assertThat(Product.run("statement -o json --check " + march + server))
                        .satisfies(checked -> {
                            assertThat(checked.exit()).as(checked.err()).isOne();
                            assertThat(checked.json().get("items"))
                                    .hasToString(
                                            "[{\"team\":\"ml\",\"closed\":\"278.25\",\"now\":\"278.45\",\"adjustment\":\"0.2\"}]");
                            assertThat(checked.json().get("causes").toString())
                                    .contains("cluster late is now on record");
                        }));

                Files.writeString(
                        march.resolve("statement.json"),
                        Files.readString(march.resolve("statement.json")).replace("278.25", "178.25"));
                assertThat(Product.run("statement --check " + march + server).err())
                        .contains("has been edited");
            }
        }
    }

    private static KubeObject read(String text) {
        JsonNode json = Json.read(text.replace('\'', '"').getBytes(UTF_8), JsonNode.class);
        return Kinds.find(json).orElseThrow().read(json, "default");
    }
}
