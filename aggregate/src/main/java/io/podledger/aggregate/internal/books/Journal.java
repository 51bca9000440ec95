package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.ledger.PodRef;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.internal.Branch;
import io.podledger.aggregate.ledger.internal.Reservation;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.internal.kind.Supply;
import io.podledger.model.internal.profile.Cause;
import io.podledger.model.internal.profile.Profile;
import io.podledger.model.internal.profile.Tags;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Figures;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import io.podledger.model.rules.Ids;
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

/** What one event does to one namespace. It changes the books as it goes, and gives the postings at the end. */
public final class Journal {
    /** A pod's part in a change. */
    private record Move(
            ApplicationBook application,
            PodRef pod,
            @Nullable String team,
            Figures figures,
            QuotaUse use) {}

    public final NamespaceBook book;

    /** Absent if the namespace is new. */
    public final @Nullable NamespaceEntry before;

    private final Map<ApplicationBook, Posting.Restated> applications = new LinkedHashMap<>(4);
    private final List<Move> moves = new ArrayList<>(2);
    private final List<Supplier<Posting>> runs = new ArrayList<>(0);

    /** Made at the end, when each application's parent and the namespace's team are known. */
    private final List<Supplier<Posting>> late = new ArrayList<>(0);

    private @Nullable AppRef appeared;
    private Posting.@Nullable Recounted recounted;
    private @Nullable String team;

    /** When the event's object came to be: now, unless that was in a gap. */
    Instant since;

    Journal(NamespaceBook book) {
        this.book = book;
        this.before = book.entry();
        this.team = book.team.name();
        this.since = book.cluster.now();
    }

    /** Returns the holding to keep. */
    Holding addPod(PodRef pod, Holding holding, @Nullable String podsTeam, @Nullable Map<String, String> labels) {
        ApplicationBook application = changing(holding.application());
        if (labels != null) {
            application.describe(profile -> profile.withMember(Tags.of(podsTeam, labels)));
        }
        QuotaUse use = holding.quotaUse();
        moves.add(new Move(application, pod.on(holding.nodeClass()), podsTeam, figuresOf(holding), use));
        return application.add(holding, use);
    }

    void removePod(PodRef pod, Holding holding, @Nullable String podsTeam) {
        ApplicationBook application = changing(holding.application());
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
        ApplicationBook application = changing(holding.application());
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
        ApplicationBook application = changing(name);
        ApplicationEntry.Defined defined = application.defined();
        if (defined != null && defined.uid().equals(uid)) {
            application.define(null);
        }
    }

    /** Null ends the one that it has. */
    void reserve(AppRef application, @Nullable Reservation granted) {
        changing(application).reserve(granted);
    }

    void setTeam(@Nullable String named) {
        team = named;
    }

    void began(AppRef application, boolean again) {
        ApplicationBook running = changing(application);
        if (again && running.profile != null) {
            running.describe(Profile::inANewRun);
        }
        runs.add(() -> new Posting.RunBegan(application));
    }

    void failed(AppRef application, Cause cause) {
        changing(application).describe(profile -> profile.failedBy(cause));
    }

    /** A run that its object has not ended itself is described as it was before the event. */
    void ended(String uid, Definition definition, RunEnd end, Instant at, @Nullable Instant created) {
        ApplicationBook application = changing(definition.application());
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
            return new Posting.RunEnded(uid, application.name, parent, end, pods, at, created, RunProfile.of(entry));
        });
    }

    void claimEnded(AppRef application, @Nullable String own, Instant at) {
        if (at.isBefore(book.cluster.now())) {
            late.add(() -> new Posting.ClaimEnded(
                    application, book.application(application).teamOf(own), at));
        }
    }

    /** The event's object, which defines that application if any, has existed since then. */
    void appeared(@Nullable AppRef application, Instant created) {
        appeared = application;
        since = created;
    }

    void supply(Supply node, int sign, Instant from) {
        late.add(() -> new Posting.Supplied(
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
            late.add(() -> new Posting.Backdated(
                    application,
                    book.application(application).parent(),
                    book.application(application).teamOf(own),
                    pod,
                    figures,
                    from,
                    until));
        }
    }

    void guess(AppRef application, PodRef pod, @Nullable String own, Figures figures, Instant until) {
        late.add(() -> new Posting.EndGuessed(
                application, book.application(application).teamOf(own), pod, figures, until));
    }

    /** The books have been set, and not changed by differences. */
    void recounted(Posting.Recounted whole) {
        recounted = whole;
    }

    /** Once, when the event is done with the namespace. */
    List<Posting> close() {
        var postings = new ArrayList<Posting>();
        if (recounted != null) {
            postings.add(recounted);
            postings.addAll(applications.values());
            return postings;
        }
        if (!Objects.equals(team, book.team.name())) {
            if (!book.isItemized()) {
                postings.add(new Posting.Relabelled(book.team.name(), team, book.team.inherited()));
            }
            book.team = new NamespaceEntry.Team(team, book.team.inherited());
            book.retagDue = book.cluster.isDetailed();
        }
        Trees.settle(this, postings);
        for (ApplicationBook application : book.reservations == 0 ? Set.<ApplicationBook>of() : changed()) {
            // This changes no figure, so its ancestors need not hear of it.
            if (application.reservation() != null && application.snapshot().coversItsReservation()) {
                application.reserve(null);
            }
        }
        Tagging.settle(this);
        for (Posting.Restated restated : applications.values()) {
            ApplicationEntry earlier = restated.before();
            AppRef parent = restated.application().parent();
            if (earlier != null && !Objects.equals(earlier.parent(), parent)) {
                postings.add(new Posting.Reparented(
                        earlier.application(),
                        earlier.parent(),
                        parent,
                        earlier.figures(),
                        earlier.application().equals(appeared) ? since : book.cluster.now()));
            }
            if (earlier != null && book.isItemized()) {
                String from = ApplicationBook.payerOf(earlier.profile());
                String to = ApplicationBook.payerOf(restated.application().profile);
                if (!Objects.equals(from, to)) {
                    postings.add(new Posting.Reassigned(earlier.application(), from, to, since));
                }
            }
            postClaim(restated.application(), earlier, postings);
            if (restated.application().isImpossible()) {
                book.foundWrong("applications");
            }
        }
        moves.forEach(move -> postings.add(change(move.application, move.team, move.pod, move.figures, move.use)));
        late.forEach(posting -> postings.add(posting.get()));
        postings.addAll(applications.values());
        runs.forEach(posting -> postings.add(posting.get()));
        return postings;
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

    private void postClaim(ApplicationBook application, @Nullable ApplicationEntry earlier, List<Posting> postings) {
        if (earlier != null
                && earlier.held().equals(application.held())
                && Objects.equals(earlier.defined(), application.defined())
                && Objects.equals(earlier.reservation(), application.reservation())
                && requireNonNullElse(earlier.branch(), Branch.NONE).equals(application.branch)) {
            return;
        }
        ApplicationEntry now = application.snapshot();
        Amount waiting = now.ownWaiting().minus(earlier == null ? Amount.NONE : earlier.ownWaiting());
        if (!waiting.isEmpty()) {
            postings.add(new Posting.WaitingChange(waiting));
        }
        Claim was = Claim.of(earlier);
        Claim is = Claim.of(now);
        if (was.equals(is)) {
            return;
        }
        if (!Objects.equals(was.team(), is.team())) {
            postings.add(
                    change(application, was.team(), null, was.figures().negated(), QuotaUse.NONE.minus(was.pending())));
            was = Claim.NONE;
        }
        postings.add(change(
                application,
                is.team(),
                null,
                is.figures().minus(was.figures()),
                is.pending().minus(was.pending())));
    }

    private Posting.Change change(
            ApplicationBook application,
            @Nullable String own,
            @Nullable PodRef pod,
            Figures figures,
            QuotaUse use) {
        if (own == null && !book.isItemized()) {
            // What names no team is summed in the namespace, so that relabelling that moves one sum and not every pod.
            book.team = new NamespaceEntry.Team(team, book.team.inherited().plus(figures));
        }
        return new Posting.Change(application.name, application.parent(), application.teamOf(own), pod, figures, use);
    }

    ApplicationBook changing(AppRef name) {
        ApplicationBook application = book.application(name);
        applications.computeIfAbsent(application, first -> new Posting.Restated(first, first.entry()));
        book.cluster.commit.changed(application);
        if (application.profile == null && book.cluster.isDetailed()) {
            application.profile = Profile.NEW;
        }
        return application;
    }

    Set<ApplicationBook> changed() {
        return applications.keySet();
    }

    /** For one that has changed. Null if it is new. */
    @Nullable
    ApplicationEntry before(ApplicationBook application) {
        return requireNonNull(applications.get(application)).before();
    }
}
