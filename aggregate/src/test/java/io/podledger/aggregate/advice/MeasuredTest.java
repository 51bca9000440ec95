package io.podledger.aggregate.advice;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.query.usage.PodQueries;
import io.podledger.aggregate.query.usage.UsageQueries;
import io.podledger.model.Json;
import io.podledger.model.Topic;
import io.podledger.model.event.Sampling;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MeasuredTest {
    private final Bench bench = new Bench();
    private final Kube a = Kube.pod("a", 1).ofDeployment("web").using("100m", "1Mi");
    private final Kube b = Kube.pod("b", 1).ofDeployment("web").using("0", "0");

    @Test
    void shouldRoundAfterSumming() {
        Kube[] pods = IntStream.range(0, 1000)
                .mapToObj(i -> a.text("/metadata/name", "p" + i).using("608u", "1"))
                .toArray(Kube[]::new);
        bench.start(pods).beat().poll(pods);
        assertThat(namespace().get("measured"))
                .hasToString("{\"pods\":1000,\"requests.memory\":1000,\"requests.millicpu\":608}")
                .isEqualTo(application().get("measured"));
    }

    @Test
    void shouldKeepAZeroThatWasMeasuredAndLeaveOutWhatWasNot() {
        bench.start(a, b).poll(b);
        assertThat(pod("b").get("measured")).hasToString("{\"pods\":1,\"requests.memory\":0,\"requests.millicpu\":0}");
        assertThat(pod("a").has("measured")).isFalse();
        bench.after(30).poll(a.set("/containers", "[{name: main, usage: {memory: 5}}]"));
        assertThat(pod("a").get("measured")).hasToString("{\"pods\":1,\"requests.memory\":5}");
    }

    @Test
    void shouldAgeThroughAnOutageAndThenBeUnknown() {
        bench.start(a).poll(a).live(290).polled(Sampling.State.UNREACHABLE);
        assertThat(List.of(namespace(), application(), pod("a")))
                .allMatch(answer -> answer.get("measuredAgeSeconds").asLong() == 290);
        bench.live(20);
        assertThat(List.of(namespace(), application(), pod("a"))).noneMatch(answer -> answer.has("measured"));
    }

    @Test
    void shouldDropWhatALaterPollLacks() {
        bench.start(a, b).poll(a, b).after(10).poll(b);
        assertThat(application().at("/measured/pods").asLong()).isOne();
        bench.after(5).poll();
        assertThat(List.of(namespace(), application(), pod("b"))).noneMatch(answer -> answer.has("measured"));
    }

    @Test
    void shouldNotGiveOnePodsSampleToTheNextOfItsName() {
        bench.start(a).poll(a).put(a.uid("next"));
        assertThat(pod("a").has("measured")).isFalse();
    }

    @Test
    void shouldStopCountingAPodThatHasEndedBeforeTheNextPoll() {
        Kube other = Kube.pod("other", 1).using("1", "1Gi");
        bench.start(a, b, other).poll(a, b, other).put(other.phase("Succeeded")).delete(b);

        assertThat(List.of(namespace(), application()))
                .allSatisfy(answer -> assertThat(answer.get("measured")).isEqualTo(pod("a").get("measured")));
    }

    @Test
    void shouldChangeNothingThatIsAudited() {
        var unsampled = new Bench().start(a, b).after(9).put(a.phase("Succeeded"));
        bench.start(a, b)
                .poll(a, b)
                .after(9)
                .poll(a)
                .put(a.phase("Succeeded"))
                .after(999)
                .poll(b);
        assertThat(bench.storedValues()).isEqualTo(unsampled.storedValues());
        assertThat(bench.published)
                .filteredOn(record -> record.topic() != Topic.RECOMMENDATIONS)
                .isEqualTo(unsampled.published);
    }

    private JsonNode namespace() {
        return Json.tree(new UsageQueries(bench.router()).namespace(Bench.NS));
    }

    private JsonNode application() {
        return Json.tree(new UsageQueries(bench.router()).application(Bench.NS, "Deployment", "web"));
    }

    private JsonNode pod(String name) {
        return Json.tree(new PodQueries(bench.router()).pod(Bench.NS, name));
    }
}
