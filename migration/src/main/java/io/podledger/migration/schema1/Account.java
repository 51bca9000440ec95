package io.podledger.migration.schema1;

import static java.util.Objects.requireNonNull;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One subject's figures, and the latest segment of their history. Earlier ones are entries of their own.
 *
 * @param meter for an application or a tree, what its current run had consumed
 * @param parent the last application in whose tree it was
 * @param owner the last parent that it had, which may be a schedule
 */
@Stored("opened figures latest meter parent owner")
record Account(
        Instant opened,
        Figures figures,
        Segment latest,
        @Nullable RunMeter meter,
        @Nullable AppRef parent,
        @Nullable AppRef owner) {

    /** The base is what had accrued when the run began. It is read once the run has ended. */
    @Stored("since base peak read")
    record RunMeter(Instant since, Amount base, Amount peak, boolean read) {}

    @Stored("start changes")
    record Segment(Balance start, List<Change> changes) {

        /** The figures at its start, and after each change. */
        NavigableMap<Instant, Figures> steps() {
            var steps = new TreeMap<>(Map.of(start.from, start.figures));
            changes.forEach(change -> steps.put(
                    start.from.plusMillis(change.after),
                    requireNonNull(steps.lastEntry()).getValue().plus(change.by)));
            return steps;
        }

        /** As an amount multiplied by milliseconds. */
        Amount heldBy(Instant time) {
            long elapsed = time.toEpochMilli() - start.from.toEpochMilli();
            return changes.stream()
                    .filter(change -> change.after < elapsed)
                    .map(change -> change.by.held().times(elapsed - change.after))
                    .reduce(start.held.plus(start.figures.held().times(elapsed)), Amount::plus);
        }
    }

    /** The figures at an instant, and what had accrued by then. */
    @Stored("from figures held placed committed")
    record Balance(Instant from, Figures figures, Amount held, Amount placed, Amount committed) {}

    /** So many milliseconds after its segment's start. */
    @Stored("after by")
    record Change(long after, Figures by) {}
}
