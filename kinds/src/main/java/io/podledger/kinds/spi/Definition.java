package io.podledger.kinds.spi;

import io.podledger.model.AppRef;
import io.podledger.model.Problem;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.Scale;
import io.podledger.model.quota.PodClass;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the object that defines an application says about it.
 *
 * @param parent where its kind's rules name one
 * @param owner its parent otherwise
 * @param state in the words of the object's own kind
 * @param waiting what it will ask for when it is no longer suspended
 * @param wantedPods how many it should have now, for a kind that declares none
 * @param problem why the application could not be sized
 * @param run absent for an application that never completes
 */
public record Definition(
        AppRef application,
        @Nullable AppRef parent,
        @Nullable AppRef owner,
        @Nullable String queue,
        String state,
        @Nullable Declared declared,
        Amount recurring,
        Amount waiting,
        long wantedPods,
        @Nullable Scale scale,
        @Nullable Problem problem,
        @Nullable RunStatus run) {
    /** The field of a problem that says why a size cannot be known in advance. */
    public static final String UNKNOWN_SIZE = "size";

    public static final String QUEUE_LABEL = "kueue.x-k8s.io/queue-name";

    public static Definition of(AppRef application, @Nullable AppRef parent, String state, @Nullable RunStatus run) {
        return new Definition(
                application, parent, null, null, state, null, Amount.NONE, Amount.NONE, 0, null, null, run);
    }

    /** With the owner and the queue that its object names. Kueue's comes first, since it holds a job before the job's own scheduler sees it. */
    public Definition describedBy(Meta meta) {
        AppRef named = meta.maker()
                .filter(found -> !found.kind().group().isEmpty() || found.partOf() != null)
                .map(Meta.Owner::application)
                .orElse(null);
        return placed(named, meta.label(QUEUE_LABEL).orElse(queue));
    }

    public Definition inQueue(@Nullable String named) {
        return placed(owner, named);
    }

    public Definition scaled(Scale wanted) {
        return new Definition(
                application,
                parent,
                owner,
                queue,
                state,
                declared,
                recurring,
                waiting,
                wantedPods,
                wanted,
                problem,
                run);
    }

    public Definition declaring(Declared asked) {
        return sized(asked, recurring, waiting, wantedPods, problem);
    }

    public Definition withRunsOf(Amount eachRun) {
        return sized(declared, eachRun, waiting, wantedPods, problem);
    }

    public Definition waitingFor(Amount asked) {
        return sized(declared, recurring, asked, wantedPods, problem);
    }

    public Definition wanting(long pods) {
        return sized(declared, recurring, waiting, pods, problem);
    }

    public Definition unsized(Problem why) {
        return sized(declared, recurring, waiting, wantedPods, why);
    }

    public Definition map(UnaryOperator<Amount> amounts, UnaryOperator<PodClass> classes) {
        return sized(
                declared == null ? null : declared.map(amounts, classes),
                amounts.apply(recurring),
                amounts.apply(waiting),
                wantedPods,
                problem);
    }

    private Definition placed(@Nullable AppRef owner, @Nullable String queue) {
        return new Definition(
                application,
                parent,
                owner,
                queue,
                state,
                declared,
                recurring,
                waiting,
                wantedPods,
                scale,
                problem,
                run);
    }

    private Definition sized(
            @Nullable Declared declared, Amount recurring, Amount waiting, long wantedPods, @Nullable Problem problem) {
        return new Definition(
                application,
                parent,
                owner,
                queue,
                state,
                declared,
                recurring,
                waiting,
                wantedPods,
                scale,
                problem,
                run);
    }
}
