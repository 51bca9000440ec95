package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.aggregate.store.entry.Reservation;
import io.podledger.aggregate.store.entry.RunEnd;
import io.podledger.aggregate.store.entry.RunMarks;
import io.podledger.aggregate.store.entry.RunProfile;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.store.entry.TreePosition;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Ids;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.event.Source;
import io.podledger.model.facts.Cause;
import io.podledger.model.facts.Meta;
import io.podledger.model.output.Completion;
import io.podledger.model.quota.QuotaUse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What one event does to one namespace. It changes the books as it goes, and gives the deltas at the end. */
public final class ChangeSet {

    public final NamespaceState namespace;

    /** Absent if the namespace is new. */
    public final @Nullable NamespaceEntry before;

    private final Map<ApplicationState, Delta.Restated> applications = new LinkedHashMap<>(4);

    /** In the order in which they came about. */
    private final List<Delta> ofObjects = new ArrayList<>(4);

    /** Made at the end, when each application's parent and team are known. */
    private final List<Supplier<Delta>> runs = new ArrayList<>(0);

    private Delta.@Nullable Recounted recounted;
    private @Nullable String team;

    /** When the event's object came to be: now, unless that was in a gap. */
    Instant since;

    /** Its creation by Kubernetes, if it is new. */
    @Nullable
    Instant born;

    ChangeSet(NamespaceState namespace) {
        this.namespace = namespace;
        this.before = namespace.entry();
        this.team = namespace.team();
        this.since = namespace.cluster.now();
    }

    void add(Delta delta) {
        ofObjects.add(delta);
    }

    /** Returns the holding to keep. */
    Holding addPod(Holding holding, Tags tags) {
        ApplicationState application = changing(holding.application());
        application.describe(profile -> profile.withMember(tags));
        QuotaUse use = holding.quotaUse();
        add(new Delta.Change(application.name, figuresOf(holding), use));
        return application.add(holding, use);
    }

    void removePod(Holding holding) {
        ApplicationState application = changing(holding.application());
        QuotaUse use = QuotaUse.NONE.minus(holding.quotaUse());
        add(new Delta.Change(application.name, figuresOf(holding).negated(), use));
        application.remove(holding, use);
    }

    /** It has been given a node, and holds what it did. Returns the holding to keep. */
    Holding placePod(Holding holding) {
        ApplicationState application = changing(holding.application());
        add(new Delta.Change(
                application.name,
                new Figures(Amount.NONE, holding.held(), Amount.NONE, Amount.NONE, Amount.NONE),
                QuotaUse.NONE));
        return application.place(holding);
    }

    void define(AppRef application, ApplicationEntry.Defined definition) {
        ApplicationState defining = changing(application);
        ApplicationEntry earlier = before(defining);
        ApplicationEntry.Defined was = earlier == null ? null : earlier.defined();
        defining.define(definition);
        if (was != null
                && was.uid().equals(definition.uid())
                && was.waiting().isEmpty()
                && !definition.waiting().isEmpty()) {
            mark(application, RunMarks::suspended);
        }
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

    void began(Meta meta, AppRef application, boolean again) {
        ApplicationState running = changing(application);
        String uid = meta.uid();
        ClusterState cluster = namespace.cluster;
        Source source = cluster.entry().source();
        boolean told = source.tellsDisruptions() && (source.origin() == Source.Origin.FILES || cluster.isSynced());
        running.describe(profile -> (again ? profile.inANewRun() : profile)
                .marked(marks -> marks.begun(again ? cluster.now() : meta.creationTimestamp(), told)));
        runs.add(() -> new Delta.RunBegan(uid, application, again));
    }

    void mark(AppRef application, UnaryOperator<RunMarks> change) {
        changing(application).describe(profile -> profile.marked(change));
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
            ApplicationEntry earlier = end.run().hasEnded() ? null : before(application);
            ApplicationEntry entry = earlier == null ? application.snapshot() : earlier;
            ApplicationEntry.Defined defined = entry.defined();
            AppRef parent = definition.parent() == null
                            && defined != null
                            && defined.uid().equals(uid)
                    ? defined.parent()
                    : definition.parent();
            return new Delta.RunEnded(uid, application.name, parent, end, pods, at, created, RunProfile.of(entry));
        });
    }

    /** The event's object is new. It has existed since then, if that was before it was seen. */
    void appeared(@Nullable Instant creationTimestamp, @Nullable Instant created) {
        born = creationTimestamp;
        since = requireNonNullElse(created, since);
    }

    /** The books have been set, and not changed by differences. */
    void recounted(Delta.Recounted whole) {
        recounted = whole;
    }

    /** Once, when the event is done with the namespace. */
    List<Delta> close() {
        var deltas = new ArrayList<Delta>();
        if (recounted != null) {
            changed().forEach(application -> application.incarnate(since));
            deltas.add(recounted);
            deltas.addAll(applications.values());
            return deltas;
        }
        if (!Objects.equals(team, namespace.team())) {
            namespace.team = new NamespaceEntry.Team(team);
            namespace.retagDue = true;
        }
        ApplicationTrees.settle(this);
        for (ApplicationState application : namespace.reservations == 0 ? Set.<ApplicationState>of() : changed()) {
            // This changes no figure, so its ancestors need not hear of it.
            if (application.reservation() != null && application.snapshot().coversItsReservation()) {
                application.reserve(null);
            }
        }
        Tagging.settle(this);
        deltas.addAll(ofObjects);
        for (Delta.Restated restated : applications.values()) {
            ApplicationState application = restated.application();
            application.incarnate(since);
            addUnstarted(application, restated.before(), deltas);
            if (application.exists() && isReattributed(application, restated.before())) {
                deltas.add(new Delta.Reattributed(application, since, born));
            }
            if (application.isImpossible()) {
                namespace.foundWrong("applications");
            }
        }
        deltas.addAll(applications.values());
        runs.forEach(delta -> deltas.add(delta.get()));
        return deltas;
    }

    /** An object that is seen late may have had pods that came and went before it. */
    private boolean isReattributed(ApplicationState application, @Nullable ApplicationEntry earlier) {
        return earlier != null
                ? Ownership.differs(earlier, application)
                : application.isDefined()
                        && application.held().isEmpty()
                        && (born != null || since.isBefore(namespace.cluster.now()));
    }

    static Figures figuresOf(Holding pod) {
        return Figures.ofPods(pod.held(), pod.placedAmount());
    }

    private static void addUnstarted(
            ApplicationState application, @Nullable ApplicationEntry earlier, List<Delta> deltas) {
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
        if (!was.equals(is)) {
            deltas.add(new Delta.Change(
                    application.name,
                    is.figures().minus(was.figures()),
                    is.pending().minus(was.pending())));
            deltas.add(new Delta.Declares(application, was, is));
        }
    }

    ApplicationState changing(AppRef name) {
        ApplicationState application = namespace.application(name);
        applications.computeIfAbsent(application, first -> new Delta.Restated(first, first.entry()));
        namespace.cluster.commit.changed(application);
        application.profile = requireNonNullElse(application.profile, Profile.NEW);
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
