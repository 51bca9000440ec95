package io.podledger.aggregate.query.report;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.query.ClusterHistory;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.Balance;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.BlindInterval;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Source;
import io.podledger.model.output.Correction;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One partition's share of a report. Each cell costs two look-ups for each account behind it, however long its span is. */
public final class ReportPart {
    /** A row of the report: a step, by its number, and whose it is. */
    record Cell(int step, Report.Owner owner) {}

    record Entry(Cell cell, ReportSum sum) {}

    record Known(TimeRange range, String whyNotBefore, Source.Origin origin) {}

    /** What is known of a cluster. Empty if it never had the namespace that is asked about. */
    public record Extent(String cluster, @Nullable String namespace) implements PartitionQuery<List<Known>> {
        @Override
        public List<Known> run(Replica replica, Viewer viewer) {
            ClusterHistory past = ClusterHistory.of(replica, cluster, viewer.grant());
            return namespace != null && !past.hasNamespace(namespace)
                    ? List.of()
                    : List.of(new Known(
                            past.known(viewer.now()),
                            past.whyNotBefore(),
                            past.sync().entry().source().origin()));
        }
    }

    /**
     * A partition's rows, and what they do not tell.
     *
     * @param notes why the report is partial
     * @param remarks notes that leave the report whole
     * @param unattributed by namespace, what has no team
     * @param onNodes for each step, what all that was on nodes cost, also where it has no row
     * @param unclassed the milliseconds of millicores that were on nodes of no known class
     */
    record Sums(
            List<Entry> entries,
            Amount whileBlind,
            List<BlindInterval> blind,
            List<String> notes,
            List<Correction> corrections,
            List<String> remarks,
            Map<String, ReportSum> unattributed,
            List<BigInteger> onNodes,
            BigInteger unclassed) {}

    public record Consumed(
            String cluster, Report.Request request, TimeRange covered, List<TimeRange> steps, BillingTerms terms)
            implements PartitionQuery<Sums> {
        @Override
        public Sums run(Replica replica, Viewer viewer) {
            return new ReportPart(ClusterHistory.of(replica, cluster, viewer.grant()), this).sums();
        }

        @Override
        public boolean isSlow() {
            return true;
        }
    }

    private final ClusterHistory past;
    private final Consumed asked;
    private final Report.Request request;
    private final BillingTerms terms;
    private final Grouping grouping;
    private final Pricing pricing;
    private final ReportNotes notes;
    private final boolean withIdle;
    private final List<BlindInterval> intervals;
    private final BlindTime blind;

    private final Map<Cell, ReportSum> cells = new HashMap<>();
    private final Map<String, ReportSum> unattributed = new HashMap<>();
    private final List<BigInteger> onNodes;
    private BigInteger unclassed = BigInteger.ZERO;

    private ReportPart(ClusterHistory past, Consumed asked) {
        this.past = past;
        this.asked = asked;
        this.request = asked.request;
        terms = asked.terms;
        grouping = new Grouping(request, past.cluster());
        pricing = new Pricing(terms.prices(), asked.steps);
        notes = new ReportNotes(past, request, terms, asked.covered);
        withIdle = notes.hasIdle();
        intervals = past.blind(
                asked.covered, ClusterHistory.kindsBehind(request.basis()).or(this::isAlsoBehind));
        blind = BlindTime.of(intervals);
        onNodes = new ArrayList<>(Collections.nCopies(asked.steps.size(), BigInteger.ZERO));
    }

    static void requireFew(int rows) {
        if (rows > ReportQueries.MAX_ROWS) {
            throw Failure.badInput("that report has more than " + ReportQueries.MAX_ROWS
                    + " rows: take longer steps, a shorter window or one namespace");
        }
    }

    private boolean isAlsoBehind(GroupKind kind) {
        boolean namesTeams = Kinds.has(kind, Trait.NAMESPACE)
                || (past.sync().entry().source().keepLabels() != null && Kinds.mayHave(kind, Trait.APPLICATION));
        return (namesTeams && request.isByTeam())
                || (Kinds.has(kind, Trait.SUPPLIES) && (terms.prices() != null || request.has(Report.GroupBy.NODE)));
    }

    private Sums sums() {
        // Idle is shared among all, whichever are asked about.
        past.forEach(
                Subject.Type.TEAM, request.shareIdle() ? null : request.namespace(), request.since(), this::addTeam);
        if (withIdle && past.store().partition() == 0) {
            past.forEachClass(
                    request.since(),
                    line -> addTo(
                            grouping.idleRowOf(classOf(line)),
                            read(line, Balance.Basis.PLACED, classOf(line)),
                            ReportSum::onNodes));
        }
        Report.GroupBy unit = request.unit();
        if (unit == Report.GroupBy.POD) {
            forEach(Subject.Type.POD, line -> addShare(line, line.subject(), false));
        } else if (unit == Report.GroupBy.PARENT) {
            forEach(Subject.Type.PARENT, this::addParent);
            if (terms.prices() != null || request.isByTeam() || request.has(Report.GroupBy.NODE)) {
                forEach(Subject.Type.SHARE, line -> addShare(line, parentOf(line), true));
            }
        } else if (unit != null) {
            boolean itemized = past.isItemizedFrom(asked.covered.since());
            if (!itemized) {
                forEach(Subject.Type.APPLICATION, line -> addWhole(line, unitOf(line), UnaryOperator.identity()));
            }
            forEach(Subject.Type.SHARE, line -> addShare(line, unitOf(line), !itemized));
        }
        return new Sums(
                cells.entrySet().stream()
                        .map(cell -> new Entry(cell.getKey(), cell.getValue()))
                        .toList(),
                cells.entrySet().stream()
                        .filter(cell -> !cell.getKey().owner().idle())
                        .map(cell -> cell.getValue().blind())
                        .reduce(Amount.NONE, Amount::plus),
                intervals,
                notes.whyPartial(),
                past.corrections(request.namespace(), asked.covered),
                notes.remarks(),
                unattributed,
                onNodes,
                unclassed);
    }

    private void forEach(Subject.Type type, Consumer<ClusterHistory.Line> visit) {
        past.forEach(type, request.namespace(), request.since(), visit);
    }

    private void addTeam(ClusterHistory.Line line) {
        String namespace = line.subject().namespace();
        String nodeClass = classOf(line);
        List<ReportSum> sums = read(line, request.basis(), nodeClass);
        if (withIdle && nodeClass != null) {
            // What is on a node is placed, so every basis gives the same.
            addTo(grouping.idleRowOf(nodeClass), sums, sum -> sum.onNodes().negated());
        }
        for (int step = 0; request.shareIdle() && step < sums.size(); step++) {
            onNodes.set(step, onNodes.get(step).add(sums.get(step).cost().onNodes()));
        }
        if (!isWanted(line)) {
            return;
        }

        if (nodeClass == null && terms.prices() != null) {
            unclassed = unclassed.add(line.consumed(List.of(asked.covered), Balance.Basis.PLACED)
                    .get(0)
                    .get(Amount.CPU));
        }
        String team = teamOf(line);
        if (team == null && request.name() == null && request.has(Report.GroupBy.TEAM)) {
            sums.forEach(sum -> unattributed.merge(namespace, sum, ReportSum::plus));
        }
        if (request.unit() == null) {
            addTo(grouping.rowOf(namespace, null, team, nodeClass), sums, UnaryOperator.identity());
        } else if (request.unit() == Report.GroupBy.PARENT) {
            addWhole(line, null, UnaryOperator.identity());
        }
    }

    private void addParent(ClusterHistory.Line line) {
        addWhole(line, line.subject(), UnaryOperator.identity());
        // What has no parent has no account: it is the namespace's total, less what has one.
        addWhole(line, null, ReportSum::negated);
    }

    /** As if nothing were known of its teams and its nodes. */
    private void addWhole(ClusterHistory.Line line, @Nullable Subject unit, UnaryOperator<ReportSum> sign) {
        if (request.team() == null) {
            addTo(
                    grouping.rowOf(line.subject().namespace(), unit, null, null),
                    read(line, request.basis(), null),
                    sign);
        }
    }

    /** When {@code refining}, it is part of a whole that has been added, and takes the place of that part. */
    private void addShare(ClusterHistory.Line line, @Nullable Subject unit, boolean refining) {
        if (line.subject().payer() == null) {
            addWhole(line, unit, UnaryOperator.identity());
        } else if (isWanted(line)) {
            String team = teamOf(line);
            addTo(
                    grouping.rowOf(line.subject().namespace(), unit, team, classOf(line)),
                    read(line, request.basis(), classOf(line)),
                    sum -> request.unit() == Report.GroupBy.PARENT ? sum : sum.of(team));
            if (refining) {
                addWhole(line, unit, ReportSum::negated);
            }
        }
    }

    private Subject unitOf(ClusterHistory.Line line) {
        return request.unit() == Report.GroupBy.TREE
                ? past.applicationOf(line.subject()).map(past::topOf).orElse(line.subject())
                : line.subject();
    }

    private @Nullable Subject parentOf(ClusterHistory.Line share) {
        return past.applicationOf(share.subject())
                .map(line -> line.account().owner())
                .map(parent -> new Subject(Subject.Type.PARENT, share.subject().namespace(), StoreKeys.nameOf(parent)))
                .orElse(null);
    }

    private boolean isWanted(ClusterHistory.Line line) {
        String namespace = line.subject().namespace();
        return (request.namespace() == null || request.namespace().equals(namespace))
                && (request.team() == null
                        || terms.teams()
                                .isOf(request.team(), namespace, line.subject().team()));
    }

    private @Nullable String teamOf(ClusterHistory.Line line) {
        return terms.teams().of(line.subject().namespace(), line.subject().team());
    }

    private static @Nullable String classOf(ClusterHistory.Line line) {
        return requireNonNull(line.subject().payer()).nodeClass();
    }

    /** For each step. */
    private List<ReportSum> read(ClusterHistory.Line line, Balance.Basis basis, @Nullable String nodeClass) {
        List<Amount> consumed = line.consumed(asked.steps, basis);
        List<Cost> costs = pricing.costOf(line, nodeClass);
        var sums = new ArrayList<ReportSum>();
        for (int step = 0; step < consumed.size(); step++) {
            TimeRange range = asked.steps.get(step);
            sums.add(
                    consumed.get(step).isEmpty() && costs.get(step).equals(Cost.NONE)
                            ? ReportSum.NONE
                            : new ReportSum(
                                    consumed.get(step),
                                    line.consumed(blind.partsOf(range), basis).stream()
                                            .reduce(Amount.NONE, Amount::plus),
                                    // Any but a pod may have had pods that came and went unseen, also while it seemed
                                    // to hold nothing.
                                    line.subject().type() == Subject.Type.POD ? BigDecimal.ZERO : blind.shareOf(range),
                                    costs.get(step),
                                    Set.of()));
        }
        return sums;
    }

    private void addTo(Report.Owner owner, List<ReportSum> sums, UnaryOperator<ReportSum> change) {
        if (request.name() != null && !owner.idle() && !request.name().equals(owner.name())) {
            return;
        }
        for (int step = 0; step < sums.size(); step++) {
            if (!sums.get(step).isEmpty()) {
                cells.merge(new Cell(step, owner), change.apply(sums.get(step)), ReportSum::plus);
            }
        }
        requireFew(cells.size());
    }
}
