package io.podledger.kinds.batch;

import static java.util.Objects.requireNonNull;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.RunStatus.Stage;
import io.podledger.kinds.spi.Submission;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.facts.Cause;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a kind of a reader of {@link BatchFacts}. */
public final class BatchKinds {
    private BatchKinds() {}

    /** Each object is a run, which declares its pods until it ends, and waits for them while it is suspended. */
    public static KindSpec<BatchFacts> job(
            GroupKind kind, String version, String plural, Function<Field, BatchFacts> reader) {
        return declaring(kind, version, plural, reader, meta -> true).with(Trait.RUNS);
    }

    /** As a job, but it has no run. */
    public static KindSpec<BatchFacts> service(
            GroupKind kind, String version, String plural, Function<Field, BatchFacts> reader) {
        return declaring(kind, version, plural, reader, meta -> false);
    }

    /** As a job; but one that something else controls is only its means, and has no run of its own. */
    public static KindSpec<BatchFacts> cluster(
            GroupKind kind, String version, String plural, Function<Field, BatchFacts> reader) {
        return declaring(
                        kind, version, plural, reader, meta -> meta.controller().isEmpty())
                .with(Trait.RUNS);
    }

    /** Its pods are those of one run. */
    public static KindSpec<BatchFacts> schedule(
            GroupKind kind, String version, String plural, GroupKind runs, Function<Field, BatchFacts> reader) {
        return KindSpec.of(kind, version, plural, BatchFacts.class, reader)
                .defining((meta, facts) -> {
                    Definition base = definition(kind, meta, facts, null);
                    return facts.suspended()
                            ? base
                            : sized(
                                    base,
                                    facts,
                                    pods -> base.withRunsOf(pods.submission().peak(PodSet::amount)));
                })
                .with(Trait.SCHEDULE)
                .submitting(facts -> submission(facts).asARunOf(runs, facts.exclusive()));
    }

    /** The pods that an object of this family still declares. */
    public static List<PodSet> neededBy(KubeObject object) {
        return object.facts() instanceof BatchFacts facts && facts.pods() != null
                ? facts.pods().needed()
                : List.of();
    }

    /** What an object declares once its pods have been given what they lack. Empty for one of another family. */
    public static Optional<Declared> declaredBy(KubeObject object, UnaryOperator<PodSpec> defaults) {
        return Optional.of(neededBy(object))
                .filter(sets -> !sets.isEmpty())
                .map(sets -> PodSet.declaredBy(sets.stream()
                        .map(set -> new PodSet(set.name(), defaults.apply(set.spec()), set.count()))
                        .toList()));
    }

    private static KindSpec<BatchFacts> declaring(
            GroupKind kind, String version, String plural, Function<Field, BatchFacts> reader, Predicate<Meta> isARun) {
        return KindSpec.of(kind, version, plural, BatchFacts.class, reader)
                .contributing((meta, facts) -> contribution(
                        definition(kind, meta, facts, isARun.test(meta) ? run(facts) : null)
                                .inQueue(facts.queue()),
                        meta,
                        facts))
                .with(Trait.APPLICATION)
                .with(Trait.DECLARES)
                .submitting(BatchKinds::submission);
    }

    private static Definition definition(GroupKind kind, Meta meta, BatchFacts facts, @Nullable RunStatus run) {
        String state = facts.suspended()
                        && facts.status().end() == null
                        && !facts.status().state().startsWith(BatchStatus.WAITING_FOR)
                ? "Suspended"
                : facts.status().state();
        return Definition.of(AppRef.of(kind, meta.name()), null, state, run);
    }

    private static Definition sized(Definition base, BatchFacts facts, Function<BatchPods, Definition> use) {
        BatchPods pods = facts.pods();
        if (pods == null) {
            return base;
        }
        return pods.unknown() == null
                ? use.apply(pods)
                : base.unsized(new Problem(Definition.UNKNOWN_SIZE, pods.unknown()));
    }

    /** An object that is being deleted makes no more pods. */
    private static boolean isOver(Meta meta, BatchFacts facts) {
        return facts.status().end() != null || meta.deletionTimestamp() != null;
    }

    private static RunStatus run(BatchFacts facts) {
        BatchStatus status = facts.status();
        BatchStatus.End end = status.end();
        Stage stage = end == null ? Stage.STARTED : end.succeeded() ? Stage.SUCCEEDED : Stage.FAILED;
        return new RunStatus(
                stage,
                status.run() == null ? null : new RunStatus.Rerun("", status.run(), 0),
                new RunStatus.Details(
                        status.startTime(),
                        end == null ? null : end.time(),
                        status.attempt(),
                        Ids.NONE,
                        end == null ? null : end.message() == null ? end.reason() : end.message()));
    }

    private static Contribution contribution(Definition base, Meta meta, BatchFacts facts) {
        BatchStatus.End end = facts.status().end();
        BatchPods pods = facts.pods();
        if (pods == null || isOver(meta, facts) || (facts.elsewhere() && !facts.suspended())) {
            return Contribution.defining(base)
                    .failedBy(end == null || end.reason() == null ? null : Cause.stated(end.reason(), end.time()));
        }
        return Contribution.defining(
                facts.suspended()
                        ? sized(base, facts, known -> base).waitingFor(PodSet.totalOf(pods.needed()))
                        : sized(base, facts, known -> base.declaring(PodSet.declaredBy(known.needed()))));
    }

    private static Submission submission(BatchFacts facts) {
        return requireNonNull(facts.pods()).submission().elsewhereIf(facts.elsewhere());
    }
}
