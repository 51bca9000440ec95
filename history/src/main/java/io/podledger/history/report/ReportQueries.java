package io.podledger.history.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.query.Caveat;
import io.podledger.aggregate.query.usage.Selection;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.Basis;
import io.podledger.history.past.ClusterPast;
import io.podledger.history.past.Past;
import io.podledger.history.past.TeamSql;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Shares;
import io.podledger.model.event.Event;
import io.podledger.model.span.Span;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one report: first what is known of its window, then its totals, and then its rows as they are read. */
public final class ReportQueries {

    static final int MAX_ROWS = 5_000_000;

    /** The report has no items. They can be read once, while the past is open. */
    public record Streamed(Report head, Iterator<Report.Item> items) {}

    private final Past past;
    private final Report.Request request;
    private final BillingTerms terms;
    private final @Nullable Prices prices;
    private final Slots slots;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> remarks = new LinkedHashSet<>();
    private final List<Report.Coverage> coverage = new ArrayList<>();
    private final Set<String> withIdle = new HashSet<>();
    private BigDecimal blindTime = BigDecimal.ZERO;

    private ReportQueries(Past past, Report.Request request) {
        this.past = past;
        this.request = request;
        this.terms = past.router().terms();
        this.prices = terms.prices();
        this.slots = new Slots(past);
    }

    /** With all its rows on the heap. */
    public static Report report(Past past, Report.Request request) {
        Streamed report = stream(past, request, null);
        var items = new ArrayList<Report.Item>();
        report.items.forEachRemaining(items::add);
        return report.head.with(items);
    }

    /** One for each time that the past is opened. */
    public static Streamed stream(Past past, Report.Request request, Report.@Nullable Top top) {
        return new ReportQueries(past, request).build(top);
    }

    private Streamed build(Report.@Nullable Top top) {
        TimeRange.requireInOrder(request.since(), request.until());
        if (prices == null && (request.shares() || (top != null && top.order() == Report.Order.COST))) {
            throw Failure.badInput((request.shares()
                            ? (request.shareIdle() ? "idle is" : "namespaces are") + " shared by cost"
                            : "rows are sorted by cost")
                    + ", so that needs prices: see --prices");
        }
        if (request.basis() == Basis.USED && (request.peak() || request.has(Report.GroupBy.POD))) {
            throw Failure.badInput(
                    "what was used is kept as each application's hourly means, which have no pods and no peak");
        }
        Optional.ofNullable(request.knownUntil()).ifPresent(past::knowOnlyUntil);
        List<ClusterPast> clusters = clusters();
        if (request.label() != null) {
            clusters.stream()
                    .filter(cluster -> !past.endsBy(cluster.cluster(), request.since()))
                    .forEach(cluster -> Selection.requireKept(
                            requireNonNull(request.label()), cluster.source().keptLabels()));
        }
        TimeRange known = clusters.stream()
                .map(ClusterPast::known)
                .reduce(TimeRange::hull)
                .orElseThrow();
        var window = new TimeRange(request.since(), requireNonNullElse(request.until(), known.until()));
        clusters.forEach(cluster -> noteWhatIsMissing(cluster, window, known.until()));
        if (clusters.stream().allMatch(cluster -> window.within(cluster.known()).isEmpty())) {
            throw Failure.outOfRange("nothing is known of that window: " + String.join("; ", notes));
        }
        List<TimeRange> steps = window.within(known).split(request.step(), request.zone());
        clusters.forEach(cluster -> cover(cluster, window.within(cluster.known()), steps));

        List<String> names = clusters.stream().map(ClusterPast::cluster).toList();
        requireShareable(names);
        var teams = new TeamSql(past);
        var cells = new Cells(request, prices != null);
        cells.create(past, teams, slots, names, !withIdle.isEmpty());
        var totals = new ReportTotals(past.session(), cells, slots, withIdle);
        var rows = new ReportRows(past.session(), cells, slots, totals);
        long count = rows.count();
        if (count == 0) {
            teams.requireKnown(request.team(), names);
        } else if (count > MAX_ROWS && top == null) {
            throw Failure.badInput("that report has more than " + MAX_ROWS
                    + " rows: take longer steps, a shorter window, one namespace or --top");
        }
        Peaks peaks = request.peak() ? new Peaks(past.session(), cells, count) : null;
        Report head = head(window, totals, count, peaks == null ? null : peaks.total);
        RunningTotal bill = prices == null ? null : new RunningTotal();
        Iterator<ReportRow> source = top == null ? rows.all() : rows.first(top).iterator();
        return new Streamed(head, new Iterator<>() {
            @Override
            public boolean hasNext() {
                return source.hasNext();
            }

            @Override
            public Report.Item next() {
                ReportRow row = source.next();
                return row.shown(
                        steps.get(row.step()),
                        bill,
                        peaks == null ? null : peaks.of(row),
                        request.basis() == Basis.USED);
            }
        });
    }

    /** Of all clusters, one that was added after the window, or retired before it, is no part of it. */
    private List<ClusterPast> clusters() {
        Past.Covered covered = past.covering(request.cluster(), request.namespace());
        Instant until = request.until();
        Predicate<String> isLater = cluster -> until != null && past.beginsAfter(cluster, until);
        covered.unsynced().forEach(name -> (isLater.test(name) ? remarks : notes).add(Past.Covered.whyLeftOut(name)));
        List<String> then = covered.clusters().stream()
                .filter(isLater.negate())
                .filter(cluster -> request.namespace() != null || !past.endsBy(cluster, request.since()))
                .toList();
        var clusters = new ArrayList<ClusterPast>();
        for (String name : then.isEmpty() ? past.clusters(request.cluster(), request.namespace()) : then) {
            if (request.shares() || request.restsOn(Report.GroupBy.NODE)) {
                past.router().grant().requireWhole(name);
            }
            ClusterPast cluster = past.of(name, request.shares() ? null : request.namespace());
            if (request.namespace() == null || past.hasNamespace(new NamespaceKey(name, request.namespace()))) {
                clusters.add(cluster);
            }
        }
        if (clusters.isEmpty()) {
            throw Failure.notFound("the history has no namespace " + request.namespace());
        }
        return clusters;
    }

    /** A slip in a name would leave that cost with its own team, unnoticed. */
    private void requireShareable(List<String> clusters) {
        for (String shared : request.shareNamespaces()) {
            if (shared.equals(request.namespace())) {
                throw Failure.badInput("namespace " + shared + " is shared, and so has no cost of its own");
            } else if (clusters.stream().noneMatch(cluster -> past.hasNamespace(new NamespaceKey(cluster, shared)))) {
                throw Failure.notFound("the history has no namespace " + shared + " to share");
            }
        }
        if (!request.shareNamespaces().isEmpty()) {
            remarks.add("the cost of " + String.join(", ", request.shareNamespaces())
                    + " is spread over the rest, and those hours are in no row");
        }
    }

    private void noteWhatIsMissing(ClusterPast cluster, TimeRange window, Instant latest) {
        TimeRange known = cluster.known();
        if (window.since().isBefore(known.since())) {
            notes.add(cluster.whyNotBefore());
        }
        // With no end given, clusters differ by a heartbeat or so, which is no gap.
        Instant expected = request.until() == null ? latest.minus(Event.MAX_SILENCE) : window.until();
        if (expected.isAfter(known.until()) || !window.since().isBefore(known.until())) {
            notes.add(cluster.whyNotAfter());
        }
    }

    private void cover(ClusterPast cluster, TimeRange covered, List<TimeRange> steps) {
        if (covered.isEmpty()) {
            return;
        }
        var said = new ReportNotes(cluster, request, terms, covered);
        BlindTime blind = said.blind();
        slots.add(
                cluster.cluster(),
                covered,
                steps.stream().map(step -> step.within(covered)).toList(),
                blind);
        notes.addAll(said.whyPartial());
        remarks.addAll(said.remarks());
        if (said.hasIdle()) {
            withIdle.add(cluster.cluster());
        }
        blindTime = blindTime.max(blind.shareOf(covered));
        coverage.add(new Report.Coverage(
                cluster.cluster(),
                cluster.source().origin(),
                covered,
                blind.periods(),
                cluster.corrections(request.namespace(), covered)));
    }

    private Report head(TimeRange window, ReportTotals totals, long rows, @Nullable Amount peak) {
        past.router().partitions().caveats().stream()
                .filter(Caveat::changesCost)
                .forEach(caveat -> notes.add(caveat.text()));
        Consumption total = totals.total();
        if (!total.unpriced().isEmpty()) {
            notes.add("the cost leaves out what has no rate: "
                    + String.join(", ", total.unpriced().keySet()));
        }
        if (!totals.untold.isEmpty()) {
            boolean seesNodes =
                    coverage.stream().map(Report.Coverage::cluster).allMatch(past.wholeClusters()::contains);
            String classes = String.join(" or ", totals.untold.stream().limit(3).toList());
            notes.add(
                    "some pods had a part of a GPU whose share of the card nothing tells, and the GPU-hours leave those out"
                            + (seesNodes ? "; their nodes are of class " + classes : ""));
        }
        totals.unclassed.forEach((cluster, millis) -> {
            if (millis.signum() > 0 && prices != null && prices.namesNodes()) {
                remarks.add(Consumption.hours(Amount.CPU, new BigDecimal(millis, 3))
                                .toPlainString() + " core-hours of cluster " + cluster
                        + " were on nodes of no known class, and have the rates that name no node");
            }
        });
        ReportSum consumed = totals.consumed();
        Report.Sampled sampled = request.basis() == Basis.USED ? Report.Sampled.of(consumed) : null;
        if (sampled != null
                && sampled.sampledShare().signum() == 0
                && !consumed.placed().isEmpty()) {
            throw Failure.outOfRange(
                    "no use was measured in that window: it needs a metrics server and ingest's --metrics, and comes up to an hour late");
        } else if (sampled != null) {
            remarks.add("what was used is sampled, and known for "
                    + sampled.sampledShare().movePointRight(2).setScale(0, RoundingMode.DOWN)
                    + "% of the pods' time on nodes; any cost is that of what was placed");
        }
        return new Report(
                window,
                request.basis(),
                request.groupBy(),
                request.step(),
                request.zone().getId(),
                !notes.isEmpty(),
                Stream.concat(notes.stream(), remarks.stream()).toList(),
                coverage,
                List.of(),
                total,
                Consumption.of(consumed.blind().without(Span.SAMPLED)),
                Shares.of(consumed.blind(), consumed.milliseconds()).max(blindTime),
                request.thenBy(),
                prices == null ? null : prices.currency(),
                prices == null ? null : prices.digest(),
                totals.unattributed(),
                rows,
                request.label(),
                peak,
                sampled,
                terms.teams().mendsNothing() ? null : terms.teams().digest());
    }
}
