package io.podledger.aggregate.streams;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.podledger.aggregate.billing.Teams;
import io.podledger.model.output.Completion;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts the top-level runs that are announced. One whose transaction aborts is counted again. */
public final class RunMeters {
    /** Anybody who can label a job can make up a team. */
    static final int MOST_TEAMS = 500;

    private static final String FURTHER_TEAMS = "(other)";
    private static final Duration[] WAITS = LongStream.of(5, 30, 120, 600, 1800, 3600, 4 * 3600, 24 * 3600)
            .mapToObj(Duration::ofSeconds)
            .toArray(Duration[]::new);

    private final MeterRegistry meters;
    private final Supplier<Teams> teams;
    private final Set<Tags> seen = new HashSet<>();

    public RunMeters(MeterRegistry meters, Supplier<Teams> teams) {
        this.meters = meters;
        this.teams = teams;
    }

    void count(Completion run) {
        if (run.backfill() || !run.isTopLevel()) {
            return;
        }
        Tags team = tagsOf(run);
        runs(team, run.outcome()).increment();
        if (run.waitSeconds() != null) {
            Timer.builder("podledger.run.wait")
                    .tags(team)
                    .serviceLevelObjectives(WAITS)
                    .register(meters)
                    .record(Duration.ofSeconds(run.waitSeconds()));
        }
    }

    private synchronized Tags tagsOf(Completion run) {
        Tags own = Tags.of(
                "cluster",
                run.cluster(),
                "team",
                requireNonNullElse(teams.get().of(run.namespace(), run.team(), run.finishedAt()), Teams.UNATTRIBUTED));
        Tags team = seen.size() < MOST_TEAMS || seen.contains(own) ? own : own.and("team", FURTHER_TEAMS);
        if (seen.add(team)) {
            // A series that began with its first failure would not show that as an increase.
            Stream.of(Completion.Outcome.values()).forEach(outcome -> runs(team, outcome));
        }
        return team;
    }

    private Counter runs(Tags team, Completion.Outcome outcome) {
        return meters.counter(
                "podledger.runs", team.and("outcome", outcome.name().toLowerCase(Locale.ROOT)));
    }
}
