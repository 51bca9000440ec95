package io.podledger.ingest.kube;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * The reflectors of one kind, one for each namespace. They take turns to ask whether the server is there, so that the load does
 * not grow with their number. One thread only.
 */
final class Siblings {
    /** A sound watch has had a bookmark by then. */
    private static final Duration LONGEST_WITHOUT_OWN_PROOF = Duration.ofSeconds(75);

    private static final Duration TURN = Duration.ofSeconds(4);

    private final boolean several;
    private final Duration ownProofEvery;
    private final Backoff turn = new Backoff();
    private final Backoff apart = new Backoff();
    private Instant soundAt = Instant.EPOCH;
    private boolean away;

    /** Pods are worth a probe a second. */
    Siblings(int count, boolean pods) {
        several = count > 1;
        ownProofEvery = pods || !several
                ? Collections.min(List.of(Duration.ofSeconds(count), LONGEST_WITHOUT_OWN_PROOF))
                : LONGEST_WITHOUT_OWN_PROOF;
    }

    /** Whether another's probe will do for a watch whose own last proof is so old. */
    boolean mayVouch(Duration unproven) {
        return ownProofEvery.compareTo(Probe.AFTER_QUIET) > 0
                && apart.isOver()
                && unproven.compareTo(ownProofEvery) < 0;
    }

    /** When a probe last found nothing amiss. */
    Instant soundAt() {
        return soundAt;
    }

    boolean takeTurn() {
        boolean free = turn.isOver();
        if (free) {
            turn.pause(TURN);
        }
        return free;
    }

    /** After anything but a sound one, each asks for itself. */
    void probed(boolean sound, Instant asked) {
        if (sound) {
            soundAt = asked;
        } else {
            apart.pause(TURN);
        }
    }

    void answered(Reply reply) {
        away = reply.code() == 0;
    }

    /** For one whose last request had no answer. */
    boolean mayTryAgain() {
        return !several || !away || takeTurn();
    }
}
