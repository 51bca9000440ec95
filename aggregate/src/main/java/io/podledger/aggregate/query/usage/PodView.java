package io.podledger.aggregate.query.usage;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.kinds.bcs.BcsTaskGroupFacts;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.Resources;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.QuotaKeys;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pod, and why it is charged what it is.
 *
 * @param notCharged why it holds nothing
 * @param problem why its latest version could not be read
 */
public record PodView(
        String cluster,
        String namespace,
        String name,
        String uid,
        @Nullable AppRef application,
        @Nullable String phase,
        @Nullable String nodeName,
        Amount held,
        Amount placed,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean capped,
        @Nullable String notCharged,
        @Nullable Instant releasedAfter,
        @Nullable Arithmetic arithmetic,
        @Nullable Problem problem,
        @JsonUnwrapped @Nullable Marks marks) {

    public static final String TERMINATING = "Terminating";

    /**
     * Whose it is, and how it is doing.
     *
     * @param kind only for a claim
     * @param idle why it holds what it does not work with
     */
    public record Marks(
            @Nullable String kind,
            @Nullable String team,
            @Nullable Instant createdAt,
            @Nullable String idle) {}

    /** The larger of steady and startup, or podLevel for what it names; plus overhead. */
    public record Arithmetic(
            List<Part> containers, Amount steady, Amount startup, Amount podLevel, Amount overhead, Amount total) {}

    public record Part(String name, Role role, Amount amount) {}

    public enum Role {
        APP,
        SIDECAR,
        INIT
    }

    public static Optional<String> idleness(ObjectEntry entry) {
        if (entry.holding() == null || entry.holding().held().isEmpty()) {
            return Optional.empty();
        }
        return entry.object().meta().deletionTimestamp() != null
                ? Optional.of(TERMINATING)
                : Optional.ofNullable(entry.object().facts() instanceof PodFacts pod ? pod.stuck() : null);
    }

    static PodView of(String cluster, ObjectEntry entry, @Nullable String team) {
        Meta meta = entry.object().meta();
        Holding holding = entry.holding();
        GroupKind kind = entry.object().kind();
        var marks = new Marks(
                Kinds.has(kind, Trait.CLAIM) ? kind.kind() : null,
                team,
                entry.labels() == null ? null : meta.creationTimestamp(),
                idleness(entry).filter(why -> entry.labels() != null).orElse(null));
        if (holding != null && marks.kind != null) {
            return of(
                    cluster,
                    entry,
                    holding,
                    holding.placed() ? "Bound" : "Pending",
                    null,
                    "it asks for nothing",
                    null,
                    marks);
        }
        if (holding != null && entry.object().facts() instanceof BcsTaskGroupFacts group) {
            return of(
                    cluster,
                    entry,
                    holding,
                    group.status(),
                    group.hostName(),
                    "its status is " + group.status(),
                    null,
                    marks);
        }
        if (holding == null || !(entry.object().facts() instanceof PodFacts pod)) {
            return new PodView(
                    cluster,
                    meta.namespace(),
                    meta.name(),
                    meta.uid(),
                    null,
                    null,
                    null,
                    Amount.NONE,
                    Amount.NONE,
                    false,
                    "it could not be read",
                    null,
                    null,
                    entry.problem(),
                    null);
        }
        String notCharged = pod.hasEnded() ? "its phase is " + pod.phase() : "it has overstayed its deletion";
        return of(
                cluster, entry, holding, pod.phase(), pod.nodeName(), notCharged, arithmetic(PodCharge.of(pod)), marks);
    }

    private static PodView of(
            String cluster,
            ObjectEntry entry,
            Holding holding,
            String phase,
            @Nullable String node,
            String ifNotCharged,
            @Nullable Arithmetic arithmetic,
            Marks marks) {
        Meta meta = entry.object().meta();
        return new PodView(
                cluster,
                meta.namespace(),
                meta.name(),
                meta.uid(),
                holding.application(),
                phase,
                node,
                holding.held().capped(),
                holding.placedAmount().capped(),
                holding.held().exceedsCap(),
                holding.held().isEmpty() ? ifNotCharged : null,
                holding.releasedAfter(),
                arithmetic,
                entry.problem(),
                marks);
    }

    private static Arithmetic arithmetic(PodCharge charge) {
        var parts = new ArrayList<Part>();
        charge.spec()
                .initContainers()
                .forEach(init -> parts.add(
                        new Part(init.name(), init.restartable() ? Role.SIDECAR : Role.INIT, shown(init.resources()))));
        charge.spec().containers().forEach(app -> parts.add(new Part(app.name(), Role.APP, shown(app.resources()))));
        return new Arithmetic(
                parts,
                shown(charge.steady()),
                shown(charge.startup()),
                shown(charge.podLevel()),
                shown(charge.chargedOverhead()),
                charge.amount().capped());
    }

    private static Amount shown(Resources resources) {
        return QuotaKeys.amountOf(resources).capped();
    }
}
