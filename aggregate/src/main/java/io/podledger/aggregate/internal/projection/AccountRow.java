package io.podledger.aggregate.internal.projection;

import io.podledger.model.Instants;
import io.podledger.aggregate.ledger.PodRef;
import io.podledger.aggregate.ledger.TeamRef;
import static io.podledger.aggregate.internal.commit.StoreKeys.nameOf;
import static java.util.Objects.requireNonNullElseGet;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.NamespaceRow;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.Timer;
import io.podledger.aggregate.ledger.internal.Payer;
import io.podledger.aggregate.store.Key;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.Position;
import io.podledger.model.output.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subject's present figures and their history; for an application, also what its current run has consumed. */
final class AccountRow extends NamespaceRow<Account> {
    private record Id(Subject subject) implements NamespaceRow.Id<AccountRow> {
        @Override
        public AccountRow load(NamespaceBook book) {
            return new AccountRow(
                    book, subject, book.cluster.commit.get(StoreKeys.account(book.cluster.name, subject)));
        }
    }

    final Subject subject;

    /** Absent until it first changes. */
    private @Nullable Folio folio;

    private Figures figures = Figures.NONE;
    private Account.@Nullable Meter meter;
    private @Nullable AppRef parent;
    private @Nullable AppRef owner;

    /** Changes to the past that are not yet in the pages. */
    private @Nullable NavigableMap<Instant, Figures> late;

    private @Nullable Position postedAt;
    private Amount peakBeforePosting = Amount.NONE;

    private AccountRow(NamespaceBook book, Subject subject, @Nullable Account stored) {
        super(book, stored != null);
        this.subject = subject;
        if (stored != null) {
            folio = new Folio(book.cluster, subject, stored.opened(), new Page(stored.latest()));
            figures = stored.figures();
            meter = stored.meter();
            parent = stored.parent();
            owner = stored.owner();
        }
    }

    static AccountRow ofTeam(NamespaceBook book, @Nullable String team, @Nullable String nodeClass) {
        return of(book, Subject.Type.TEAM, new Payer(team, false, nodeClass).toString());
    }

    static AccountRow ofNodes(NamespaceBook book, String nodeClass) {
        return of(book, Subject.Type.NODES, new Payer(null, false, nodeClass).toString());
    }

    /** Visits those that a change goes into by whose it is: its team's, its share's, and with {@code toPod} its pod's. */
    static void ofPayer(
            NamespaceBook book,
            AppRef application,
            TeamRef team,
            @Nullable PodRef pod,
            boolean toPod,
            Consumer<AccountRow> each) {
        String nodeClass = pod == null || !team.itemized() ? null : pod.nodeClass();
        String payer = team.itemized() ? "/" + new Payer(team.name(), team.inherited(), nodeClass) : "";
        each.accept(ofTeam(book, team.name(), nodeClass));
        if (team.itemized()) {
            each.accept(of(book, Subject.Type.SHARE, nameOf(application) + payer));
        }
        if (toPod && pod != null) {
            each.accept(of(book, Subject.Type.POD, nameOf(application) + "/" + pod.name() + "/" + pod.uid() + payer));
        }
    }

    static AccountRow ofApplication(NamespaceBook book, AppRef application) {
        return of(book, Subject.Type.APPLICATION, nameOf(application));
    }

    static AccountRow ofTree(NamespaceBook book, AppRef parent) {
        return of(book, metered(book, parent, true));
    }

    /** The account that meters an application's runs. */
    static Subject metered(NamespaceBook book, AppRef application, boolean hasTree) {
        return new Subject(
                hasTree ? Subject.Type.TREE : Subject.Type.APPLICATION, book.name.namespace(), nameOf(application));
    }

    static boolean isMetered(Subject subject) {
        return subject.type() == Subject.Type.APPLICATION || subject.type() == Subject.Type.TREE;
    }

    static AccountRow ofParent(NamespaceBook book, AppRef parent) {
        return of(book, Subject.Type.PARENT, nameOf(parent));
    }

    static AccountRow of(NamespaceBook book, Subject subject) {
        AccountRow account = book.row(new Id(subject));
        account.leaveTheFuture();
        return account;
    }

    private static AccountRow of(NamespaceBook book, Subject.Type type, String name) {
        return of(book, new Subject(type, book.name.namespace(), name));
    }

    Figures figures() {
        return figures;
    }

    void post(Figures change) {
        if (change.equals(Figures.NONE)) {
            return;
        }
        figures = figures.plus(change);
        open().append(book.cluster.now(), change, figures);
        if (meter != null) {
            postedAt = book.cluster.position();
            peakBeforePosting = meter.peak();
            meter = new Account.Meter(meter.since(), meter.base(), meter.peak().max(figures.held()), meter.read());
        } else if (isMetered(subject)) {
            restartMeter();
        }
    }

    /** Adds figures to a time that is over. {@link #settled} must follow before the commit. */
    void backdate(Figures more, Instant since, Instant until) {
        late = requireNonNullElseGet(late, TreeMap::new);
        late.merge(since, more, Figures::plus);
        late.merge(until, more.negated(), Figures::plus);
    }

    /** Its pages, with all that was backdated in them. Null if it has never had figures. */
    @Nullable
    Folio settled() {
        if (late != null) {
            open().insert(late);
            late = null;
            if (meter == null && isMetered(subject)) {
                restartMeter();
            }
        }
        return folio;
    }

    Account.@Nullable Meter meter() {
        return meter;
    }

    void set(Account.Meter changed) {
        meter = changed;
        changed();
    }

    /** Counts what a member consumed before it was known to be one. */
    void takeOver(MeterReading member) {
        if (!member.peak().isEmpty()) {
            Instant now = book.cluster.now();
            Account.Meter own = meter == null ? new Account.Meter(now, open().heldBy(now), Amount.NONE, false) : meter;
            set(new Account.Meter(
                    Instants.earlier(own.since(), member.since()),
                    own.base().minus(member.milliseconds()),
                    own.peak().max(member.peak()),
                    own.read()));
        }
    }

    void setOwner(@Nullable AppRef named) {
        if (!Objects.equals(owner, named)) {
            owner = named;
            if (folio != null) {
                changed();
            }
        }
    }

    void setParent(@Nullable AppRef tree) {
        if (!Objects.equals(parent, tree)) {
            parent = tree;
            if (folio != null) {
                changed();
            } else if (subject.type() == Subject.Type.TREE) {
                // A report finds the top of a tree through it, also while its members only claim.
                open();
            }
        }
    }

    /** Starts a run's count, unless one is going that began with its pods: they may be seen before its object. */
    void startMeter() {
        if (meter != null && meter.read()) {
            restartMeter();
        }
    }

    void restartMeter() {
        if (folio != null) {
            Instant now = book.cluster.now();
            set(new Account.Meter(now, folio.heldBy(now), figures.held(), false));
        }
    }

    /** What the event that removes an object adds is not its run's, as when a pod is replaced by one of its name. */
    MeterReading readMeter(boolean removed) {
        Instant now = book.cluster.now();
        Account.Meter running = meter;
        if (folio == null || running == null) {
            return new MeterReading(now, Amount.NONE, Amount.NONE);
        }
        set(new Account.Meter(running.since(), running.base(), running.peak(), true));

        Amount peak = removed && book.cluster.position().equals(postedAt) ? peakBeforePosting : running.peak();
        return new MeterReading(running.since(), folio.heldBy(now).minus(running.base()), peak);
    }

    /** Returns whether it was. */
    boolean closeIfEmptySince(Instant time) {
        if (folio == null
                || late != null
                || !figures.equals(Figures.NONE)
                || folio.latest().lastChange().isAfter(time)) {
            return false;
        }
        folio = null;
        meter = null;
        changed();
        return true;
    }

    /** For a change now. */
    private Folio open() {
        ClusterState cluster = book.cluster;
        // One timer for each account and day on which it changed, in place of one for each page.
        Instant midnight = cluster.now().truncatedTo(ChronoUnit.DAYS);
        if (cluster.keeping.isRolling()
                && (folio == null || folio.latest().lastChange().isBefore(midnight))) {
            Instant dayEnd = midnight.plus(Duration.ofDays(1));
            // An application's timer stands for its shares too.
            Subject pruned =
                    subject.type() == Subject.Type.SHARE ? metered(book, subject.application(), false) : subject;
            cluster.timers.set(new Timer.Prune(dayEnd.plus(cluster.keeping.retention()), pruned, dayEnd));
        }
        if (folio == null) {
            folio = new Folio(cluster, subject, cluster.now(), Page.emptyFrom(cluster.now()));
        }
        changed();
        return folio;
    }

    /** It can be ahead of the clock only if that has been set back. */
    private void leaveTheFuture() {
        Instant now = book.cluster.now();
        if (folio != null && folio.latest().lastChange().isAfter(now)) {
            folio.setBackTo(now, figures);
            changed();
        }
        if (folio != null && meter != null && meter.since().isAfter(now)) {
            set(new Account.Meter(now, folio.heldBy(now), meter.peak(), meter.read()));
        }
    }

    @Override
    protected boolean exists() {
        return folio != null;
    }

    @Override
    protected boolean isWorthKeeping() {
        return late != null || !figures.equals(Figures.NONE);
    }

    @Override
    protected Id id() {
        return new Id(subject);
    }

    @Override
    protected Key<Account> key() {
        return StoreKeys.account(book.cluster.name, subject);
    }

    @Override
    protected @Nullable Account entry() {
        return folio == null
                ? null
                : new Account(folio.opened(), figures, folio.latest().stored(), meter, parent, owner);
    }
}
