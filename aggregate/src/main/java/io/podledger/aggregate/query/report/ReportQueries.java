package io.podledger.aggregate.query.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.Cost;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.query.Caveat;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.Failure;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Shares;
import io.podledger.model.event.Event;
import io.podledger.model.event.Source;
import io.podledger.model.output.Correction;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds one report from its partitions' parts. */
public final class ReportQueries {
    static final int MAX_ROWS = 500_000;
    private static final int MOST_NOTED_REPAIRS = 5;
    private static final int MOST_UNATTRIBUTED = 10;

    private final QueryRouter router;
    private final Report.Request request;
    private final @Nullable Prices prices;
    private final Map<ReportPart.Cell, ReportSum> cells = new HashMap<>();
    private final Map<NamespaceKey, ReportSum> unattributed = new HashMap<>();
    private final Set<String> remarks = new LinkedHashSet<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private Amount blindTotal = Amount.NONE;
    private BigDecimal blindTime = BigDecimal.ZERO;

    private ReportQueries(QueryRouter router, Report.Request request) {
        this.router = router;
        this.request = request;
        this.prices = router.terms().prices();
    }

    public static Report report(QueryRouter router, Report.Request request) {
        return new ReportQueries(router, request).build();
    }

    private Report build() {
        TimeRange.requireInOrder(request.since(), request.until());
        if (request.shareIdle() && prices == null) {
            throw Failure.badInput("idle is shared by cost, so that needs prices: see --prices");
        }
        var known = new TreeMap<String, ReportPart.Known>();
        for (String cluster : router.clusters(request.cluster(), request.namespace())) {
            if (request.shareIdle() || request.has(Report.GroupBy.NODE)) {
                router.grant().requireWhole(cluster);
            }
            router.ask(cluster, request.namespace(), new ReportPart.Extent(cluster, request.namespace())).stream()
                    .flatMap(List::stream)
                    .reduce(ReportQueries::both)
                    .ifPresent(extent -> known.put(cluster, extent));
        }
        if (known.isEmpty()) {
            throw Failure.notFound("the history has no namespace " + request.namespace());
        }
        List<TimeRange> spans =
                known.values().stream().map(ReportPart.Known::range).toList();
        Instant earliest =
                Collections.min(spans, Comparator.comparing(TimeRange::since)).since();
        Instant latest =
                Collections.max(spans, Comparator.comparing(TimeRange::until)).until();
        var window = new TimeRange(request.since(), requireNonNullElse(request.until(), latest));
        known.forEach((cluster, extent) -> noteWhatIsMissing(cluster, extent, window, latest));
        if (spans.stream().allMatch(range -> window.within(range).isEmpty())) {
            throw Failure.outOfRange("nothing is known of that window: " + String.join("; ", notes));
        }
        List<TimeRange> steps = window.within(new TimeRange(earliest, latest)).split(request.step(), request.zone());
        var coverage = new ArrayList<Report.Coverage>();
        known.forEach((cluster, extent) -> {
            TimeRange covered = window.within(extent.range());
            if (!covered.isEmpty()) {
                coverage.add(add(cluster, extent.origin(), covered, steps));
            }
        });
        router.partitions().caveats().stream().filter(Caveat::changesCost).forEach(caveat -> notes.add(caveat.text()));
        return assemble(window, steps, coverage);
    }

    private Report assemble(TimeRange window, List<TimeRange> steps, List<Report.Coverage> coverage) {
        var bill = new RunningTotal();
        var items = new ArrayList<Report.Item>();
        Amount milliseconds = Amount.NONE;
        for (ReportPart.Cell cell :
                cells.keySet().stream().sorted(Grouping.order(request)).toList()) {
            ReportSum sum = requireNonNull(cells.get(cell));
            if (!sum.isEmpty()
                    && !(cell.owner().idle()
                            && sum.cost().equals(Cost.NONE)
                            && sum.milliseconds().only(Billable::isCompute).isEmpty())) {
                items.add(item(steps.get(cell.step()), cell.owner(), sum, bill));
                milliseconds = cell.owner().idle() ? milliseconds : milliseconds.plus(sum.milliseconds());
            }
        }
        Consumption total = prices == null ? Consumption.of(milliseconds) : bill.total(Consumption.of(milliseconds));
        if (!total.unpriced().isEmpty()) {
            notes.add("the cost leaves out what has no rate: "
                    + String.join(", ", total.unpriced().keySet()));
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
                items,
                total,
                Consumption.of(blindTotal),
                Shares.of(blindTotal, milliseconds).max(blindTime),
                request.thenBy(),
                prices == null ? null : prices.currency(),
                prices == null ? null : prices.digest(),
                unattributed(milliseconds));
    }

    private Report.Item item(TimeRange step, Report.Owner owner, ReportSum sum, RunningTotal bill) {
        Consumption consumed = Consumption.of(owner.idle() ? Amount.NONE : sum.milliseconds());
        List<String> teams = sum.teams().stream()
                .map(team -> team.isEmpty() ? Teams.UNATTRIBUTED : team)
                .sorted()
                .toList();
        return new Report.Item(
                step,
                teams.size() == 1 && !sum.teams().contains("") ? owner.withTeam(teams.get(0)) : owner,
                prices == null ? consumed : bill.add(consumed, sum.cost()),
                sum.blindShare(),
                teams.size() > 1 ? teams : List.of(),
                owner.idle() ? Consumption.of(sum.milliseconds()) : null);
    }

    private Report.@Nullable Unattributed unattributed(Amount total) {
        ReportSum all = unattributed.values().stream().reduce(ReportSum.NONE, ReportSum::plus);
        Function<ReportSum, Consumption> shown =
                sum -> prices == null ? Consumption.of(sum.milliseconds()) : RunningTotal.alone(sum);
        Comparator<ReportSum> size = Comparator.comparing(
                        (ReportSum sum) -> sum.cost().total())
                .thenComparing(sum -> sum.milliseconds().get(Amount.CPU));
        return all.isEmpty()
                ? null
                : new Report.Unattributed(
                        shown.apply(all),
                        Shares.of(all.milliseconds().get(Amount.CPU), total.get(Amount.CPU)),
                        unattributed.entrySet().stream()
                                .filter(place -> !place.getValue().isEmpty())
                                .sorted(Map.Entry.<NamespaceKey, ReportSum>comparingByValue(size.reversed())
                                        .thenComparing(place -> place.getKey().toString()))
                                .limit(MOST_UNATTRIBUTED)
                                .map(place -> new Report.Unattributed.Place(
                                        place.getKey().cluster(),
                                        place.getKey().namespace(),
                                        shown.apply(place.getValue())))
                                .toList());
    }

    private static ReportPart.Known both(ReportPart.Known one, ReportPart.Known other) {
        ReportPart.Known later = one.range().since().isAfter(other.range().since()) ? one : other;
        return new ReportPart.Known(one.range().within(other.range()), later.whyNotBefore(), one.origin());
    }

    private void noteWhatIsMissing(String cluster, ReportPart.Known extent, TimeRange window, Instant latest) {
        TimeRange known = extent.range();
        if (window.since().isBefore(known.since())) {
            notes.add(extent.whyNotBefore());
        }
        // With no end given, clusters differ by a heartbeat or so, which is no gap.
        Instant expected = request.until() == null ? latest.minus(Event.MAX_SILENCE) : window.until();
        if (expected.isAfter(known.until()) || !window.since().isBefore(known.until())) {
            notes.add("cluster " + cluster + " is known only up to " + known.until());
        }
    }

    private Report.Coverage add(String cluster, Source.Origin origin, TimeRange covered, List<TimeRange> steps) {
        List<ReportPart.Sums> parts = router.ask(
                cluster,
                request.shareIdle() ? null : request.namespace(),
                new ReportPart.Consumed(
                        cluster,
                        request,
                        covered,
                        steps.stream().map(step -> step.within(covered)).toList(),
                        router.terms()));
        merge(cluster, parts, steps.size());
        BlindTime blind = BlindTime.of(
                parts.stream().flatMap(part -> part.blind().stream()).toList());
        blindTime = blindTime.max(blind.shareOf(covered));
        List<Correction> corrections = parts.stream()
                .flatMap(part -> part.corrections().stream())
                .distinct()
                .sorted(Comparator.comparing(Correction::at))
                .toList();
        corrections.stream()
                .filter(correction -> correction.cause() == Correction.Cause.RECOUNT)
                .limit(MOST_NOTED_REPAIRS)
                .forEach(repair -> notes.add("the sums of " + cluster + "/" + repair.namespace() + " were repaired at "
                        + repair.at() + ", and may be wrong from " + repair.since()
                        + " until then; `podledger replay` recomputes them"));
        return new Report.Coverage(cluster, origin, covered, blind.periods(), corrections);
    }

    private void merge(String cluster, List<ReportPart.Sums> parts, int steps) {
        var own = new HashMap<ReportPart.Cell, ReportSum>();
        var onNodes = new ArrayList<>(Collections.nCopies(steps, BigInteger.ZERO));
        BigInteger unclassed = BigInteger.ZERO;
        for (ReportPart.Sums part : parts) {
            part.entries().forEach(entry -> own.merge(entry.cell(), entry.sum(), ReportSum::plus));
            ReportPart.requireFew(cells.size() + own.size());
            blindTotal = blindTotal.plus(part.whileBlind());
            notes.addAll(part.notes());
            remarks.addAll(part.remarks());
            part.unattributed()
                    .forEach((namespace, sum) -> unattributed.put(new NamespaceKey(cluster, namespace), sum));
            IntStream.range(0, steps)
                    .forEach(step -> onNodes.set(
                            step, onNodes.get(step).add(part.onNodes().get(step))));
            unclassed = unclassed.add(part.unclassed());
        }
        if (unclassed.signum() > 0
                && prices != null
                && prices.rates().stream().anyMatch(rate -> !rate.node().isEmpty())) {
            remarks.add(Consumption.hours(Amount.CPU, new BigDecimal(unclassed, 3))
                            .toPlainString() + " core-hours of cluster " + cluster
                    + " were on nodes of no known class, and have the rates that name no node");
        }
        (request.shareIdle() ? IdleShares.spread(own, onNodes, request) : own)
                .forEach((cell, sum) -> cells.merge(cell, sum, ReportSum::plus));
    }
}
