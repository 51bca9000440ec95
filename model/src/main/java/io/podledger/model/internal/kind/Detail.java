package io.podledger.model.internal.kind;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.facts.Meta;
import io.podledger.model.internal.profile.Cause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an object means beyond its figures. A log that 0.1.0 wrote lacks facts that these need, so it is not asked for them.
 *
 * @param owner its application's parent, unless the definition names one
 * @param waiting what its application will ask for when it is no longer suspended
 * @param aliases names under which pods of its application may have been put
 * @param wantedPods how many it should have now, for a kind that declares none
 * @param provisional its holding's application may be such an alias
 */
public record Detail(
        @Nullable AppRef owner,
        Amount waiting,
        @Nullable String queue,
        @Nullable Cause cause,
        List<AppRef> aliases,
        boolean provisional,
        long wantedPods) {
    public static final Detail NONE = new Detail(null, Amount.NONE, null, null, List.of(), false, 0);

    private static final String QUEUE_LABEL = "kueue.x-k8s.io/queue-name";

    /** For the object that defines an application. */
    public static Detail of(Meta meta) {
        // Flink's operator, for one, owns what it makes and does not mark itself as the controller.
        AppRef owner = meta.controller()
                .or(() -> meta.owners().stream().findFirst())
                .filter(found -> !found.kind().group().isEmpty())
                .map(Meta.Owner::application)
                .orElse(null);
        return new Detail(owner, Amount.NONE, meta.label(QUEUE_LABEL).orElse(null), null, List.of(), false, 0);
    }

    public Detail waitingFor(Amount asked) {
        return new Detail(owner, asked, queue, cause, aliases, provisional, wantedPods);
    }

    /** Kueue's label comes first, since that queue holds a job before its own scheduler sees it. */
    public Detail orInQueue(@Nullable String own) {
        return new Detail(owner, waiting, queue == null ? own : queue, cause, aliases, provisional, wantedPods);
    }

    public Detail failedBy(@Nullable Cause why) {
        return why == null ? this : new Detail(owner, waiting, queue, why, aliases, provisional, wantedPods);
    }

    public Detail alsoKnownAs(List<AppRef> names) {
        return new Detail(owner, waiting, queue, cause, names, provisional, wantedPods);
    }

    public Detail provisionally() {
        return new Detail(owner, waiting, queue, cause, aliases, true, wantedPods);
    }

    public Detail wanting(long pods) {
        return new Detail(owner, waiting, queue, cause, aliases, provisional, pods);
    }
}
