package io.podledger.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Json;
import io.podledger.model.ProblemException;
import io.podledger.model.event.Event;
import io.podledger.model.event.EventCodec;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Jackson's own reading of the same records is the oracle. */
class RecordReaderTest {
    private static final List<String> VALUES =
            List.of("null", "1", "1.5", "\"x\"", "\"\"", "true", "[]", "{}", "[null]", "{\"a\":null}", "[[]]");

    private final JsonNode event = Json.tree(new Event.Seen("c", 1, Instant.EPOCH, Event.Action.ADD, Yaml.object("""
        apiVersion: v1
        kind: Pod
        metadata: {name: p, labels: {a: b}, generation: 2, ownerReferences: [{apiVersion: v1, kind: Pod, name: o, controller: true}]}
        spec: {nodeName: n, containers: [{name: c, resources: {requests: {cpu: 1}, limits: {memory: 1Gi}}}]}
        status:
          conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-03-01T00:00:00Z"}]
          containerStatuses: [{name: c, state: {terminated: {exitCode: 137, reason: OOMKilled, finishedAt: "2026-03-01T00:00:00Z"}}}]
        """)));

    @Test
    void shouldAcceptAndRefuseWhatJacksonDoes() {
        var outcomes = new ArrayList<Optional<Event>>();
        for (JsonPointer field : fields(event, JsonPointer.empty())
                .filter(path -> !path.toString().matches("/schema|/cluster|/observedAt"))
                .toList()) {
            for (String value :
                    Stream.concat(Stream.of("absent"), VALUES.stream()).toList()) {
                JsonNode changed = event.deepCopy();
                var holder = (ObjectNode) changed.at(field.head());
                // Taken out and put back, so that it also comes out of order.
                holder.remove(field.last().getMatchingProperty());
                if (!value.equals("absent")) {
                    holder.set(field.last().getMatchingProperty(), Json.read(value.getBytes(UTF_8), JsonNode.class));
                }
                outcomes.add(ours(changed));
                assertThat(ours(changed)).as("%s: %s", field, value).isEqualTo(jacksons(changed));
            }
        }
        assertThat(outcomes).filteredOn(Optional::isPresent).hasSizeBetween(100, outcomes.size() - 100);
    }

    @Test
    void shouldPassOverUnknownFieldsAndNameAWrongOne() {
        ObjectNode later = event.deepCopy();
        later.withObject("/object/meta/added").putArray("deep").addObject().put("name", 1);
        assertThat(ours(later)).isEqualTo(ours(event)).isPresent();

        ((ObjectNode) later.at("/object/facts/spec/containers/0/resources/requests")).put("cpu", "lots");
        assertThatThrownBy(() -> EventCodec.decode(Json.write(later)))
                .hasMessageStartingWith("object.facts.spec.containers[0].resources.requests.cpu:");
    }

    private static Stream<JsonPointer> fields(JsonNode node, JsonPointer path) {
        return node.isArray()
                ? fields(node.get(0), path.appendIndex(0))
                : node.propertyStream()
                        .flatMap(field -> Stream.concat(
                                Stream.of(path.appendProperty(field.getKey())),
                                fields(field.getValue(), path.appendProperty(field.getKey()))));
    }

    private static Optional<Event> ours(JsonNode json) {
        try {
            return Optional.of(EventCodec.decode(Json.write(json)));
        } catch (ProblemException e) {
            return Optional.empty();
        }
    }

    private static Optional<Event> jacksons(JsonNode json) {
        try {
            return Optional.of(Json.read(Json.write(json), Event.class));
        } catch (UncheckedIOException e) {
            return Optional.empty();
        }
    }
}
