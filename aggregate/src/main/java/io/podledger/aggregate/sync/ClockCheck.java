package io.podledger.aggregate.sync;

import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.model.Instants;
import io.podledger.model.event.Event;
import io.podledger.model.output.Correction;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Optional;

/**
 * Notices events that are stamped well before the ledger's clock. If they fall within the last leap that it made, the
 * leap was ingest's mistake and is taken back. Otherwise it is these that are wrong, and they are only named.
 */
public final class ClockCheck {
    private static final Duration SLACK = Event.MAX_SILENCE;

    private final ClusterState cluster;

    public ClockCheck(ClusterState cluster) {
        this.cluster = cluster;
    }

    /** Returns whether it has set the clock back. */
    public boolean check(Event.Fenced event) {
        Instant time = event.observedAt();
        long behind = cluster.now().getEpochSecond() - time.getEpochSecond();
        // Retiring a cluster bears no time on purpose.
        if (behind <= SLACK.toSeconds() || time.equals(Instant.EPOCH)) {
            cluster.setClockBehind(null);
            return false;
        } else if (cluster.warnings().clockBehindSeconds() != null && !(event instanceof Event.Heartbeat)) {
            return false;
        }
        Optional<Instant> leapt = cluster.gaps.endingFrom(time.plus(SLACK)).stream()
                .filter(interval -> isLeap(interval, event))
                .map(BlindInterval::from)
                .min(Comparator.naturalOrder());
        cluster.setClockBehind(leapt.isPresent() ? null : Long.valueOf(behind));
        leapt.ifPresent(since -> {
            cluster.setBackTo(time.truncatedTo(ChronoUnit.MILLIS));
            cluster.announce(new Correction(
                    Correction.Cause.CLOCK,
                    Instants.earlier(since, cluster.now()),
                    cluster.now(),
                    cluster.now(),
                    null,
                    null));
        });
        return leapt.isPresent();
    }

    /** As much time has passed since its start, by this event, as the clock has counted since its end. */
    private boolean isLeap(BlindInterval interval, Event.Fenced event) {
        Duration unexplained = Duration.between(interval.from(), event.observedAt())
                .minus(Duration.between(interval.to(), cluster.now()));
        // A new ingester has checked its clock against the API server's, and may have been long in coming.
        return unexplained.compareTo(SLACK.negated()) >= 0
                && (event.epoch() != cluster.entry().epoch() || unexplained.compareTo(SLACK.multipliedBy(2)) <= 0);
    }
}
