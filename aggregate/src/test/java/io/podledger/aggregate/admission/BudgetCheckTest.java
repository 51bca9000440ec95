package io.podledger.aggregate.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.Kube;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.model.event.SpentBudget;
import java.util.List;
import org.junit.jupiter.api.Test;

class BudgetCheckTest {
    private final Bench bench = new Bench().start(Kube.namespace("ns").label("team", "ML"), Kube.pod("running", 1));

    @Test
    void shouldRefuseOnlyTheNewWorkOfATeamWhoseBudgetTheRequestSaysIsSpent() {
        bench.spent = List.of(new SpentBudget("team ml has spent its budget", List.of("ml", "ML"), List.of()));
        Kube job = Kube.of("batch/v1", "Job", "job")
                .set("/spec/template", "{metadata: {labels: {team: ml}}, spec: {containers: [{name: c}]}}")
                .label("team", "ads");

        assertThat(bench.reserve(Kube.pod("new", 1)).answer()).contains("does_not_fit", "team ml has spent its budget");
        assertThat(bench.reserve(job).outcome()).isEqualTo(Decision.Outcome.REFUSED);
        assertThat(bench.reserve(Kube.pod("other", 1).label("team", "ads")).outcome())
                .isEqualTo(Decision.Outcome.DONE);
        assertThat(bench.reserve(Kube.pod("running", 1)).outcome()).isEqualTo(Decision.Outcome.DONE);
    }
}
