package io.podledger.aggregate.internal.projection;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.NamespaceRow;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.ledger.Account;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.Timer;
import io.podledger.aggregate.store.Key;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.output.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** One subject's present figures, and the latest page of its history. A full page is stored under a key of its own. */
final class AccountRow extends NamespaceRow<Account> {
    record Id(Subject subject) implements NamespaceRow.Id<AccountRow> {
        @Override
        public AccountRow load(NamespaceBook book) {
            return new AccountRow(
                    book, subject, book.cluster.commit.get(StoreKeys.account(book.cluster.name, subject)));
        }
    }

    private final Subject subject;

    /** Absent until it first changes. */
    private @Nullable Page page;

    private Instant opened = Instant.EPOCH;
    private Figures figures = Figures.NONE;
    private Account.@Nullable Meter meter;

    private AccountRow(NamespaceBook book, Subject subject, @Nullable Account stored) {
        super(book, stored != null);
        this.subject = subject;
        if (stored != null) {
            page = new Page(stored.latest());
            opened = stored.opened();
            figures = stored.figures();
            meter = stored.meter();
        }
    }

    static AccountRow ofTeam(NamespaceBook book, @Nullable String team) {
        return of(book, Subject.Type.TEAM, "=" + requireNonNullElse(team, ""));
    }

    static AccountRow ofApplication(NamespaceBook book, AppRef application) {
        return of(book, Subject.Type.APPLICATION, nameOf(application));
    }

    static AccountRow ofParent(NamespaceBook book, AppRef parent) {
        return of(book, Subject.Type.PARENT, nameOf(parent));
    }

    static AccountRow ofPod(NamespaceBook book, AppRef application, Posting.Pod pod) {
        return of(book, Subject.Type.POD, nameOf(application) + "/" + pod.name() + "/" + pod.uid());
    }

    private static AccountRow of(NamespaceBook book, Subject.Type type, String name) {
        return book.row(new Id(new Subject(type, book.name.namespace(), name)));
    }

    private static String nameOf(AppRef application) {
        return application.name() + "/" + application.groupKind();
    }

    void post(Figures change) {
        if (change.equals(Figures.NONE)) {
            return;
        }
        ClusterState cluster = book.cluster;
        Instant now = cluster.now();
        // One timer for each account and day on which it changed, in place of one for each page.
        Instant midnight = now.truncatedTo(ChronoUnit.DAYS);
        if (cluster.retention.isRolling() && (page == null || page.lastChange().isBefore(midnight))) {
            Instant dayEnd = midnight.plus(Duration.ofDays(1));
            cluster.timers.set(new Timer.Prune(dayEnd.plus(cluster.retention.period()), subject, dayEnd));
        }
        if (page == null) {
            opened = now;
            page = Page.emptyFrom(now);
        }
        figures = figures.plus(change);
        if (!page.isFullAt(now)) {
            page.add(now, change);
        } else {
            if (cluster.retention.keeps(page.from(), now)) {
                cluster.commit.putFinal(
                        StoreKeys.pages(cluster.name, subject).key(StoreKeys.ascending(now.toEpochMilli())),
                        page.stored());
            }
            page = page.next(now, figures);
        }
        if (meter != null) {
            meter = new Account.Meter(meter.since(), meter.base(), meter.peak().max(figures.held()), meter.read());
        } else if (subject.type() == Subject.Type.APPLICATION) {
            restartMeter();
        }
        changed();
    }

    /** Starts a run's count, unless one is going that began with its pods: they may be seen before its object. */
    void startMeter() {
        if (meter != null && meter.read()) {
            restartMeter();
        }
    }

    void restartMeter() {
        if (page != null) {
            Instant now = book.cluster.now();
            meter = new Account.Meter(now, page.heldBy(now), figures.held(), false);
            changed();
        }
    }

    MeterReading readMeter() {
        Instant now = book.cluster.now();
        if (page == null || meter == null) {
            return new MeterReading(now, Amount.NONE, Amount.NONE);
        }
        meter = new Account.Meter(meter.since(), meter.base(), meter.peak(), true);
        changed();
        return new MeterReading(meter.since(), page.heldBy(now).minus(meter.base()), meter.peak());
    }

    void closeIfEmptySince(Instant time) {
        if (page != null && figures.equals(Figures.NONE) && !page.lastChange().isAfter(time)) {
            page = null;
            meter = null;
            changed();
        }
    }

    @Override
    protected boolean exists() {
        return page != null;
    }

    @Override
    protected boolean isWorthKeeping() {
        return !figures.equals(Figures.NONE);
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
        return page == null ? null : new Account(opened, figures, page.stored(), meter);
    }
}
