package io.podledger.aggregate.query.usage;

import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.query.Paging;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueriesTest {
    private final Bench bench =
            new Bench().start(pod("a", 1), pod("b", 2), pod("c", 4).ofSpark("job"), spark("job", 7));
    private final UsageQueries usage = new UsageQueries(bench.router());

    @Test
    void shouldAddUpOnEveryPageOfApplications() {
        var first = usage.applications(Bench.NS, Paging.parse("2", null));
        var second = usage.applications(Bench.NS, Paging.parse("2", first.page().next()));
        assertThat(first.page().items()).extracting(item -> item.value().name()).containsExactly("a", "b");
        assertThat(first.restOfNamespace().held().get(Amount.CPU)).isEqualTo(4000);
        assertThat(second.page().items())
                .extracting(item -> item.value().name())
                .containsExactly("job");
        assertThat(second.restOfNamespace().held().get(Amount.CPU)).isEqualTo(3000);
        assertThat(second.page().next()).isNull();
    }

    @Test
    void shouldGiveAnApplicationWithTheRestOfItsNamespace() {
        var job = usage.application(Bench.NS, "sparkapplication", "job").value();
        assertThat(job.application().value().figures().committed().get(Amount.CPU))
                .isEqualTo(8000);
        assertThat(job.restOfNamespace().committed().get(Amount.CPU)).isEqualTo(3000);
    }

    @Test
    void shouldAskForTheGroupWhenTwoKindsShareAName() {
        bench.put(pod("d", 1).label("spark.operator/spark-app-name", "job"));
        assertThatThrownBy(() -> usage.application(Bench.NS, "SparkApplication", "job"))
                .hasMessageStartingWith("add the group");
        assertThat(usage.application(Bench.NS, "SparkApplication.spark.apache.org", "job")
                        .value()
                        .application()
                        .value()
                        .group())
                .isEqualTo("spark.apache.org");
    }

    @Test
    void shouldSayThatSomethingIsMissingOnlyWhileFresh() {
        var other = new NamespaceKey(Bench.CLUSTER, "other");
        assertThatThrownBy(() -> usage.namespace(other))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.cause()).isEqualTo(Failure.Cause.NOT_FOUND));
        bench.after(21);
        assertThatThrownBy(() -> usage.namespace(other))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.cause()).isEqualTo(Failure.Cause.UNAVAILABLE));
    }

    @Test
    void shouldShowTheArithmeticBehindAPodsCharge() {
        bench.put(pod("p", 1)
                .set("/spec/initContainers", "[{name: i, resources: {requests: {cpu: 3}}}]")
                .set("/spec/overhead", "{cpu: 50m}"));
        PodView.Arithmetic sum = new PodQueries(bench.router())
                .pod(Bench.NS, "p")
                .value()
                .pod()
                .value()
                .arithmetic();
        assertThat(Stream.of(sum.steady(), sum.startup(), sum.overhead(), sum.total())
                        .map(step -> step.get(Amount.CPU).intValue()))
                .containsExactly(1000, 3000, 50, 3050);
        assertThat(sum.containers())
                .extracting(PodView.Part::role)
                .containsExactly(PodView.Role.INIT, PodView.Role.APP);
    }
}
