package io.podledger.aggregate.admission;

import static io.podledger.aggregate.Kube.pod;
import static io.podledger.aggregate.Kube.spark;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.admission.FitAnswer.Verdict;
import io.podledger.aggregate.query.admission.FitQueries;
import io.podledger.model.amount.Amount;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FitTest {
    private final Bench bench = new Bench().start(Kube.namespace("ns"));

    @Test
    void shouldCountAcceptedApplicationsBeforeAndAfterTheirPodsExist() {
        bench.put(quota("{requests.cpu: 10}"), spark("one", 4), spark("two", 4));
        assertThat(fit(spark("three", 1)).trial().shortfall()).isEqualTo(Amount.of(Amount.CPU, 2000));
        bench.put(pod("a", 5).ofSpark("one"), pod("b", 5).ofSpark("two"));
        FitAnswer answer = fit(spark("three", 1));
        assertThat(answer.trial().shortfall()).isEqualTo(Amount.of(Amount.CPU, 2000));
        assertThat(answer.largestHolders())
                .extracting(holder -> holder.application().name())
                .containsExactly("one", "two");
    }

    @ParameterizedTest
    @ValueSource(strings = {"requests.cpu", "cpu"})
    void shouldSizeFromTheConfUnderEitherSpellingOfTheQuota(String key) {
        bench.put(quota("{" + key + ": 8}"));
        FitAnswer answer = fit(
                spark("job", 0).set("/spec", "{sparkConf: {spark.executor.instances: 3, spark.executor.cores: 4}}"));
        assertThat(answer.trial().binding().needs()).isEqualTo(13_000);
        assertThat(answer.trial().binding().shortfall()).isEqualTo(5000);
        assertThat(answer.mostExecutors()).isEqualTo(1);
    }

    @Test
    void shouldRefuseAMissingLimitUntilALimitRangeGivesOne() {
        bench.put(quota("{limits.cpu: 10}"));
        Kube job = spark("job", 2).text("/spec/driver/coreLimit", 1);
        assertThat(fit(job).trial().verdict()).isEqualTo(Verdict.DOES_NOT_FIT);
        assertThat(fit(job).trial().reason()).startsWith("executor: quota q is on limits.cpu");

        bench.put(Kube.of("v1", "LimitRange", "l").set("/spec/limits", "[{type: Container, default: {cpu: 3}}]"));
        assertThat(fit(job).trial().verdict()).isEqualTo(Verdict.FITS);
        bench.put(spark("accepted", 1));
        assertThat(fit(job).trial().shortfall()).isEqualTo(Amount.of("limits.millicpu", 3000));
    }

    @Test
    void shouldNotChargeAnEditTwiceAndAlwaysAdmitOneThatShrinks() {
        bench.put(
                quota("{cpu: 10}"),
                spark("job", 5).state("RUNNING"),
                pod("a", 6).ofSpark("job"));
        assertThat(fit(spark("job", 9)).trial().verdict()).isEqualTo(Verdict.FITS);
        assertThat(fit(spark("job", 10)).trial().verdict()).isEqualTo(Verdict.DOES_NOT_FIT);
        bench.put(quota("{cpu: 1}"));
        assertThat(fit(spark("job", 4)).trial().verdict()).isEqualTo(Verdict.FITS);
    }

    @Test
    void shouldNameDriftAsTheReason() {
        bench.put(quota("{cpu: 8}").set("/status", "{hard: {cpu: 8}, used: {cpu: 8}}"), pod("a", 1));
        assertThat(bench.millicpu("held")).isEqualTo(1000);
        assertThat(bench.namespace().at("/quotas/0/drift/requests.millicpu").asLong())
                .isEqualTo(7000);
        assertThat(bench.namespace().at("/quotas/0/free")).hasToString("{\"requests.millicpu\":0}");
        assertThat(fit(spark("job", 1)).trial().reason()).contains("short by 2", "the cause is drift");
    }

    @Test
    void shouldSumFractionsOfAByteAsKubernetesDoes() {
        Kube fractional = pod("a", 1).set("/spec/containers", "[{name: c, resources: {requests: {memory: 1.1Gi}}}]");
        bench.put(
                fractional,
                fractional.text("/metadata/name", "b"),
                quota("{memory: 3.3Gi}").set("/status/used", "{memory: 2.2Gi}"));
        assertThat(bench.namespace().at("/quotas/0/drift")).isEmpty();
        assertThat(fit(fractional.text("/metadata/name", "c")).trial().verdict())
                .isEqualTo(Verdict.FITS);
    }

    @Test
    void shouldCountPendingPodsOnlyAgainstTheQuotasOfTheirClass() {
        bench.put(quota("{cpu: 10, pods: 100}")
                .set(
                        "/spec/scopeSelector/matchExpressions",
                        "[{scopeName: PriorityClass, operator: In, values: [low]}]"));
        bench.put(spark("job", 3).text("/spec/executor/priorityClassName", "low"), pod("other", 9));
        assertThat(bench.namespace().at("/quotas/0/free/requests.millicpu").asLong())
                .isEqualTo(7000);
        assertThat(bench.namespace().at("/quotas/0/tightest")).hasToString("[\"requests.millicpu\",\"pods\"]");
    }

    @Test
    void shouldAnswerForBothEndsOfDynamicAllocation() {
        bench.put(quota("{cpu: 10}"));
        FitAnswer answer = fit(spark("job", 2).set("/spec/dynamicAllocation", "{enabled: true, maxExecutors: 20}"));
        assertThat(answer.trial().verdict()).isEqualTo(Verdict.FITS);
        assertThat(answer.atMaxExecutors().shortfall()).isEqualTo(Amount.of(Amount.CPU, 11_000));
        assertThat(answer.mostExecutors()).isEqualTo(9);
        assertThat(fit(spark("job", 2).set("/spec/dynamicAllocation", "{enabled: true}"))
                        .atMaxExecutors()
                        .reason())
                .contains("no more than 9");
    }

    @Test
    void shouldCountTheObjectItself() {
        bench.put(quota("{count/sparkapplications.sparkoperator.k8s.io: 0}"));
        assertThat(fit(spark("job", 1)).trial().verdict()).isEqualTo(Verdict.DOES_NOT_FIT);
    }

    @Test
    void shouldNotTellFromStaleBooksOrUnreadQuotasAndChangeNothing() {
        bench.published.clear();
        assertThat(fit(spark("job", 1)).trial().verdict()).isEqualTo(Verdict.FITS);
        bench.after(21);
        assertThat(fit(spark("job", 1)).trial().verdict()).isEqualTo(Verdict.CANNOT_TELL);
        assertThat(bench.published).isEmpty();
        bench.put(quota("{cpu: lots}"));
        assertThat(fit(spark("job", 1)).trial().reason()).startsWith("a ResourceQuota could not be read");
    }

    private static Kube quota(String hard) {
        return Kube.of("v1", "ResourceQuota", "q").set("/spec/hard", hard);
    }

    private FitAnswer fit(Kube manifest) {
        return new FitQueries(bench.router())
                .fit(Bench.NS, List.of(manifest.read()))
                .value()
                .answer();
    }
}
