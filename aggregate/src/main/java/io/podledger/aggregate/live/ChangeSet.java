package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.account.PodRef;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.Reservation;
import io.podledger.aggregate.store.entry.RunEnd;
import io.podledger.aggregate.store.entry.RunProfile;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.store.entry.TreePosition;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.Supply;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.facts.Cause;
import io.podledger.model.output.Completion;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one event does to one namespace. It changes the books as it goes, and gives the deltas at the end. */
public final class ChangeSet {
    /** A pod's part in a change. */
    private record Move(
            ApplicationState application,
            PodRef pod,
            @Nullable String team,
            Figures figures,
            QuotaUse use) {}

    public final NamespaceState namespace;

    /** Absent if the namespace is new. */
    public final @Nullable NamespaceEntry before;

    private final Map<ApplicationState, Delta.Restated> applications = new LinkedHashMap<>(4);
    private final List<Move> moves = new ArrayList<>(2);
    private final List<Supplier<Delta>> runs = new ArrayList<>(0);

    /** Made at the end, when each application's parent and the namespace's team are known. */
    private final List<Supplier<Delta>> late = new ArrayList<>(0);

    private @Nullable AppRef appeared;
    private Delta.@Nullable Recounted recounted;
    private @Nullable String team;

    /** When the event's object came to be: now, unless that was in a gap. */
    Instant since;

    ChangeSet(NamespaceState namespace) {
        this.namespace = namespace;
        this.before = namespace.entry();
        this.team = namespace.team.name();
        this.since = namespace.cluster.now();
    }

    /** Returns the holding to keep. */
    Holding addPod(PodRef pod, Holding holding, @Nullable String podsTeam, @Nullable Map<String, String> labels) {
        ApplicationState application = changing(holding.application());
        if (labels != null) {
            application.describe(profile -> profile.withMember(Tags.of(podsTeam, labels)));
        }
        QuotaUse use = holding.quotaUse();
        moves.add(new Move(application, pod.on(holding.nodeClass()), podsTeam, figuresOf(holding), use));
        return application.add(holding, use);
    }

    void removePod(PodRef pod, Holding holding, @Nullable String podsTeam) {
        ApplicationState application = changing(holding.application());
        QuotaUse use = QuotaUse.NONE.minus(holding.quotaUse());
        moves.add(new Move(
                application,
                pod.on(holding.nodeClass()),
                podsTeam,
                figuresOf(holding).negated(),
                use));
        application.remove(holding, use);
    }

    /** It has been given a node, and holds what it did. Returns the holding to keep. */
    Holding placePod(PodRef pod, Holding holding, @Nullable String podsTeam) {
        ApplicationState application = changing(holding.application());
        placement(
                holding,
                (nodeClass, figures) ->
                        moves.add(new Move(application, pod.on(nodeClass), podsTeam, figures, QuotaUse.NONE)));
        return application.place(holding);
    }

    void define(AppRef application, ApplicationEntry.Defined definition) {
        changing(application).define(definition);
    }

    /** Another object may have taken the definition over. */
    void undefine(AppRef name, String uid) {
        ApplicationState application = changing(name);
        ApplicationEntry.Defined defined = application.defined();
        if (defined != null && defined.uid().equals(uid)) {
            application.define(null);
        }
    }

    /** Null ends the one that it has. */
    public void reserve(AppRef application, @Nullable Reservation granted) {
        changing(application).reserve(granted);
    }

    void setTeam(@Nullable String named) {
        team = named;
    }

    void began(AppRef application, boolean again) {
        ApplicationState running = changing(application);
        if (again && running.profile != null) {
            running.describe(Profile::inANewRun);
        }
        runs.add(() -> new Delta.RunBegan(application));
    }

    void failed(AppRef application, Cause cause) {
        changing(application).describe(profile -> profile.failedBy(cause));
    }

    /** A run that its object has not ended itself is described as it was before the event. */
    void ended(String uid, Definition definition, RunEnd end, Instant at, @Nullable Instant created) {
        ApplicationState application = changing(definition.application());
        Ids pods = application.ids();
        if (end.outcome() != Completion.Outcome.SUPERSEDED) {
            application.reserve(null);
        }
        runs.add(() -> {
            ApplicationEntry entry = end.run().hasEnded() ? application.snapshot() : before(application);
            ApplicationEntry.Defined defined = entry == null ? null : entry.defined();
            AppRef parent = definition.parent() == null
                            && defined != null
                            && defined.uid().equals(uid)
                    ? defined.parent()
                    : definition.parent();
            return new Delta.RunEnded(uid, application.name, parent, end, pods, at, created, RunProfile.of(entry));
        });
    }

    void declarationEnded(AppRef application, @Nullable String own, Instant at) {
        if (at.isBefore(namespace.cluster.now())) {
            late.add(() -> new Delta.DeclarationEnded(
                    application, namespace.application(application).teamOf(own), at));
        }
    }

    /** The event's object, which defines that application if any, has existed since then. */
    void appeared(@Nullable AppRef application, Instant created) {
        appeared = application;
        since = created;
    }

    void supply(Supply node, int sign, Instant from) {
        late.add(() -> new Delta.Supplied(
                new Supply(node.nodeClass(), node.allocatable().times(sign)), from));
    }

    void backdate(
            AppRef application,
            @Nullable PodRef pod,
            @Nullable String own,
            Figures figures,
            Instant from,
            Instant until) {
        if (from.isBefore(until) && !figures.equals(Figures.NONE)) {
            late.add(() -> new Delta.Backdated(
                    application,
                    namespace.application(application).parent(),
                    namespace.application(application).teamOf(own),
                    pod,
                    figures,
                    from,
                    until));
        }
    }

    void guess(AppRef application, PodRef pod, @Nullable String own, Figures figures, Instant until) {
        late.add(() -> new Delta.EndGuessed(
                application, namespace.application(application).teamOf(own), pod, figures, until));
    }

    /** The books have been set, and not changed by differences. */
    void recounted(Delta.Recounted whole) {
        recounted = whole;
    }

    /** Once, when the event is done with the namespace. */
    List<Delta> close() {
        var deltas = new ArrayList<Delta>();
        if (recounted != null) {
            deltas.add(recounted);
            deltas.addAll(applications.values());
            return deltas;
        }
        if (!Objects.equals(team, namespace.team.name())) {
            if (!namespace.isItemized()) {
                deltas.add(new Delta.Relabelled(namespace.team.name(), team, namespace.team.inherited()));
            }
            namespace.team = new NamespaceEntry.Team(team, namespace.team.inherited());
            namespace.retagDue = namespace.cluster.isDetailed();
        }
        ApplicationTrees.settle(this, deltas);
        for (ApplicationState application : namespace.reservations == 0 ? Set.<ApplicationState>of() : changed()) {
            // This changes no figure, so its ancestors need not hear of it.
            if (application.reservation() != null && application.snapshot().coversItsReservation()) {
                application.reserve(null);
            }
        }
        Tagging.settle(this);
        for (Delta.Restated restated : applications.values()) {
            ApplicationEntry earlier = restated.before();
            AppRef parent = restated.application().parent();
            if (earlier != null && !Objects.equals(earlier.parent(), parent)) {
                deltas.add(new Delta.Reparented(
                        earlier.application(),
                        earlier.parent(),
                        parent,
                        earlier.figures(),
                        earlier.application().equals(appeared) ? since : namespace.cluster.now()));
            }
            if (earlier != null && namespace.isItemized()) {
                String from = ApplicationState.payerOf(earlier.profile());
                String to = ApplicationState.payerOf(restated.application().profile);
                if (!Objects.equals(from, to)) {
                    deltas.add(new Delta.Reassigned(earlier.application(), from, to, since));
                }
            }
            addUnstarted(restated.application(), earlier, deltas);
            if (restated.application().isImpossible()) {
                namespace.foundWrong("applications");
            }
        }
        moves.forEach(move -> deltas.add(change(move.application, move.team, move.pod, move.figures, move.use)));
        late.forEach(delta -> deltas.add(delta.get()));
        deltas.addAll(applications.values());
        runs.forEach(delta -> deltas.add(delta.get()));
        return deltas;
    }

    /** What changes, for each class of node, when a pod that was waiting is placed. */
    static void placement(Holding placed, BiConsumer<@Nullable String, Figures> change) {
        if (placed.nodeClass() == null) {
            change.accept(null, new Figures(Amount.NONE, placed.held(), Amount.NONE, Amount.NONE, Amount.NONE));
        } else {
            change.accept(null, Figures.ofPods(placed.held(), Amount.NONE).negated());
            change.accept(placed.nodeClass(), figuresOf(placed));
        }
    }

    static Figures figuresOf(Holding pod) {
        return Figures.ofPods(pod.held(), pod.placedAmount());
    }

    private void addUnstarted(ApplicationState application, @Nullable ApplicationEntry earlier, List<Delta> deltas) {
        if (earlier != null
                && earlier.held().equals(application.held())
                && Objects.equals(earlier.defined(), application.defined())
                && Objects.equals(earlier.reservation(), application.reservation())
                && requireNonNullElse(earlier.branch(), TreePosition.NONE).equals(application.branch)) {
            return;
        }
        ApplicationEntry now = application.snapshot();
        Amount waiting = now.ownWaiting().minus(earlier == null ? Amount.NONE : earlier.ownWaiting());
        if (!waiting.isEmpty()) {
            deltas.add(new Delta.WaitingChange(waiting));
        }
        Unstarted was = Unstarted.of(earlier);
        Unstarted is = Unstarted.of(now);
        if (was.equals(is)) {
            return;
        }
        if (!Objects.equals(was.team(), is.team())) {
            deltas.add(
                    change(application, was.team(), null, was.figures().negated(), QuotaUse.NONE.minus(was.pending())));
            was = Unstarted.NONE;
        }
        deltas.add(change(
                application,
                is.team(),
                null,
                is.figures().minus(was.figures()),
                is.pending().minus(was.pending())));
    }

    private Delta.Change change(
            ApplicationState application, @Nullable String own, @Nullable PodRef pod, Figures figures, QuotaUse use) {
        if (own == null && !namespace.isItemized()) {
            // What names no team is summed in the namespace, so that relabelling that moves one sum and not every pod.
            namespace.team =
                    new NamespaceEntry.Team(team, namespace.team.inherited().plus(figures));
        }
        return new Delta.Change(application.name, application.parent(), application.teamOf(own), pod, figures, use);
    }

    ApplicationState changing(AppRef name) {
        ApplicationState application = namespace.application(name);
        applications.computeIfAbsent(application, first -> new Delta.Restated(first, first.entry()));
        namespace.cluster.commit.changed(application);
        if (application.profile == null && namespace.cluster.isDetailed()) {
            application.profile = Profile.NEW;
        }
        return application;
    }

    Set<ApplicationState> changed() {
        return applications.keySet();
    }

    /** For one that has changed. Null if it is new. */
    @Nullable
    ApplicationEntry before(ApplicationState application) {
        return requireNonNull(applications.get(application)).before();
    }
}
