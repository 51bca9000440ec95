package io.podledger.aggregate.accounts;

import static io.podledger.aggregate.store.StoreKeys.nameOf;
import static java.util.Objects.requireNonNullElseGet;

import io.podledger.aggregate.live.NamespaceRow;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.MeterReading;
import io.podledger.aggregate.store.account.Payer;
import io.podledger.aggregate.store.account.PodRef;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.account.TeamRef;
import io.podledger.aggregate.store.entry.Timer;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.Position;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subject's present figures and their history; for an application, also what its current run has consumed. */
public final class AccountRow extends NamespaceRow<Account> {
    private record Id(Subject subject) implements NamespaceRow.Id<AccountRow> {
        @Override
        public AccountRow load(NamespaceState namespace) {
            return new AccountRow(
                    namespace,
                    subject,
                    namespace.cluster.commit.get(StoreKeys.account(namespace.cluster.name, subject)));
        }
    }

    public final Subject subject;

    /** Absent until it first changes. */
    private @Nullable AccountHistory history;

    private Figures figures = Figures.NONE;
    private Account.@Nullable Meter meter;
    private @Nullable AppRef parent;
    private @Nullable AppRef owner;

    /** Changes to the past that are not yet in the segments. */
    private @Nullable NavigableMap<Instant, Figures> late;

    private @Nullable Position postedAt;
    private Amount peakBeforePosting = Amount.NONE;

    private AccountRow(NamespaceState namespace, Subject subject, @Nullable Account stored) {
        super(namespace, stored != null);
        this.subject = subject;
        if (stored != null) {
            history = new AccountHistory(namespace.cluster, subject, stored.opened(), new OpenSegment(stored.latest()));
            figures = stored.figures();
            meter = stored.meter();
            parent = stored.parent();
            owner = stored.owner();
        }
    }

    static AccountRow ofTeam(NamespaceState namespace, @Nullable String team, @Nullable String nodeClass) {
        return of(namespace, Subject.Type.TEAM, new Payer(team, false, nodeClass).toString());
    }

    static AccountRow ofNodes(NamespaceState namespace, String nodeClass) {
        return of(namespace, Subject.Type.NODES, new Payer(null, false, nodeClass).toString());
    }

    /** Visits those that a change goes into by whose it is: its team's, its share's, and with {@code toPod} its pod's. */
    static void ofPayer(
            NamespaceState namespace,
            AppRef application,
            TeamRef team,
            @Nullable PodRef pod,
            boolean toPod,
            Consumer<AccountRow> each) {
        String nodeClass = pod == null || !team.itemized() ? null : pod.nodeClass();
        String payer = team.itemized() ? "/" + new Payer(team.name(), team.inherited(), nodeClass) : "";
        each.accept(ofTeam(namespace, team.name(), nodeClass));
        if (team.itemized()) {
            each.accept(of(namespace, Subject.Type.SHARE, nameOf(application) + payer));
        }
        if (toPod && pod != null) {
            each.accept(
                    of(namespace, Subject.Type.POD, nameOf(application) + "/" + pod.name() + "/" + pod.uid() + payer));
        }
    }

    public static AccountRow ofApplication(NamespaceState namespace, AppRef application) {
        return of(namespace, Subject.Type.APPLICATION, nameOf(application));
    }

    public static AccountRow ofTree(NamespaceState namespace, AppRef parent) {
        return of(namespace, metered(namespace, parent, true));
    }

    /** The account that meters an application's runs. */
    public static Subject metered(NamespaceState namespace, AppRef application, boolean hasTree) {
        return new Subject(
                hasTree ? Subject.Type.TREE : Subject.Type.APPLICATION,
                namespace.name.namespace(),
                nameOf(application));
    }

    static boolean isMetered(Subject subject) {
        return subject.type() == Subject.Type.APPLICATION || subject.type() == Subject.Type.TREE;
    }

    static AccountRow ofParent(NamespaceState namespace, AppRef parent) {
        return of(namespace, Subject.Type.PARENT, nameOf(parent));
    }

    public static AccountRow of(NamespaceState namespace, Subject subject) {
        AccountRow account = namespace.row(new Id(subject));
        account.leaveTheFuture();
        return account;
    }

    private static AccountRow of(NamespaceState namespace, Subject.Type type, String name) {
        return of(namespace, new Subject(type, namespace.name.namespace(), name));
    }

    Figures figures() {
        return figures;
    }

    void add(Figures change) {
        if (change.equals(Figures.NONE)) {
            return;
        }
        figures = figures.plus(change);
        open().append(namespace.cluster.now(), change, figures);
        if (meter != null) {
            postedAt = namespace.cluster.position();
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

    /** Its segments, with all that was backdated in them. Null if it has never had figures. */
    public @Nullable AccountHistory settled() {
        if (late != null) {
            open().insert(late);
            late = null;
            if (meter == null && isMetered(subject)) {
                restartMeter();
            }
        }
        return history;
    }

    public Account.@Nullable Meter meter() {
        return meter;
    }

    void set(Account.Meter changed) {
        meter = changed;
        changed();
    }

    /** Counts what a member consumed before it was known to be one. */
    void takeOver(MeterReading member) {
        if (!member.peak().isEmpty()) {
            Instant now = namespace.cluster.now();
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
            if (history != null) {
                changed();
            }
        }
    }

    void setParent(@Nullable AppRef tree) {
        if (!Objects.equals(parent, tree)) {
            parent = tree;
            if (history != null) {
                changed();
            } else if (subject.type() == Subject.Type.TREE) {
                // A report finds the top of a tree through it, also while its members only declare.
                open();
            }
        }
    }

    /** Starts a run's count, unless one is going that began with its pods: they may be seen before its object. */
    public void startMeter() {
        if (meter != null && meter.read()) {
            restartMeter();
        }
    }

    void restartMeter() {
        if (history != null) {
            Instant now = namespace.cluster.now();
            set(new Account.Meter(now, history.heldBy(now), figures.held(), false));
        }
    }

    /** What the event that removes an object adds is not its run's, as when a pod is replaced by one of its name. */
    public MeterReading readMeter(boolean removed) {
        Instant now = namespace.cluster.now();
        Account.Meter running = meter;
        if (history == null || running == null) {
            return new MeterReading(now, Amount.NONE, Amount.NONE);
        }
        set(new Account.Meter(running.since(), running.base(), running.peak(), true));

        Amount peak = removed && namespace.cluster.position().equals(postedAt) ? peakBeforePosting : running.peak();
        return new MeterReading(running.since(), history.heldBy(now).minus(running.base()), peak);
    }

    /** Returns whether it was. */
    boolean closeIfEmptySince(Instant time) {
        if (history == null
                || late != null
                || !figures.equals(Figures.NONE)
                || history.latest().lastChange().isAfter(time)) {
            return false;
        }
        history = null;
        meter = null;
        changed();
        return true;
    }

    /** For a change now. */
    private AccountHistory open() {
        ClusterState cluster = namespace.cluster;
        // One timer for each account and day on which it changed, in place of one for each segment.
        Instant midnight = cluster.now().truncatedTo(ChronoUnit.DAYS);
        if (cluster.config.isRolling()
                && (history == null || history.latest().lastChange().isBefore(midnight))) {
            Instant dayEnd = midnight.plus(Duration.ofDays(1));
            // An application's timer stands for its shares too.
            Subject pruned =
                    subject.type() == Subject.Type.SHARE ? metered(namespace, subject.application(), false) : subject;
            cluster.timers.set(new Timer.Prune(dayEnd.plus(cluster.config.retention()), pruned, dayEnd));
        }
        if (history == null) {
            history = new AccountHistory(cluster, subject, cluster.now(), OpenSegment.emptyFrom(cluster.now()));
        }
        changed();
        return history;
    }

    /** It can be ahead of the clock only if that has been set back. */
    private void leaveTheFuture() {
        Instant now = namespace.cluster.now();
        if (history != null && history.latest().lastChange().isAfter(now)) {
            history.setBackTo(now, figures);
            changed();
        }
        if (history != null && meter != null && meter.since().isAfter(now)) {
            set(new Account.Meter(now, history.heldBy(now), meter.peak(), meter.read()));
        }
    }

    @Override
    protected boolean exists() {
        return history != null;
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
        return StoreKeys.account(namespace.cluster.name, subject);
    }

    @Override
    protected @Nullable Account entry() {
        return history == null
                ? null
                : new Account(history.opened(), figures, history.latest().stored(), meter, parent, owner);
    }
}
