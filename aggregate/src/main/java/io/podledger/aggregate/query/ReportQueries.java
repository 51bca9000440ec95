package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Amount;
import io.podledger.model.Failure;
import io.podledger.model.event.Event;
import io.podledger.model.event.Source;
import io.podledger.model.internal.Correction;
import io.podledger.model.output.Consumption;
import java.math.BigDecimal;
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

/** Builds one report from its partitions' parts. */
public final class ReportQueries {
    static final int MAX_ROWS = 500_000;
    private static final int MOST_NOTED_REPAIRS = 5;

    private final Books books;
    private final Report.Request request;
    private final Map<ReportPart.Cell, ReportPart.Sum> cells = new HashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private Amount blindTotal = Amount.NONE;
    private BigDecimal blindTime = BigDecimal.ZERO;

    private ReportQueries(Books books, Report.Request request) {
        this.books = books;
        this.request = request;
    }

    public static Report report(Books books, Report.Request request) {
        return new ReportQueries(books, request).build();
    }

    private Report build() {
        Span.requireInOrder(request.since(), request.until());
        var known = new TreeMap<String, ReportPart.Known>();
        for (String cluster : books.clusters(request.cluster(), request.namespace())) {
            books.ask(cluster, request.namespace(), new ReportPart.Extent(cluster, request.namespace())).stream()
                    .flatMap(List::stream)
                    .reduce(ReportQueries::both)
                    .ifPresent(extent -> known.put(cluster, extent));
        }
        if (known.isEmpty()) {
            throw Failure.notFound("the history has no namespace " + request.namespace());
        }
        List<Span> spans = known.values().stream().map(ReportPart.Known::span).toList();
        Instant earliest =
                Collections.min(spans, Comparator.comparing(Span::since)).since();
        Instant latest =
                Collections.max(spans, Comparator.comparing(Span::until)).until();
        var window = new Span(request.since(), requireNonNullElse(request.until(), latest));
        known.forEach((cluster, extent) -> noteWhatIsMissing(cluster, extent, window, latest));
        if (spans.stream().allMatch(span -> window.within(span).isEmpty())) {
            throw Failure.outOfRange("nothing is known of that window: " + String.join("; ", notes));
        }
        List<Span> steps = window.within(new Span(earliest, latest)).split(request.step(), request.zone());
        var coverage = new ArrayList<Report.Coverage>();
        known.forEach((cluster, extent) -> {
            Span covered = window.within(extent.span());
            if (!covered.isEmpty()) {
                coverage.add(add(cluster, extent.origin(), covered, steps));
            }
        });
        List<Report.Item> items = cells.entrySet().stream()
                .filter(cell -> !cell.getValue().milliseconds().isEmpty())
                .sorted(Map.Entry.comparingByKey(Comparator.comparing(ReportPart.Cell::step)
                        .thenComparing(ReportPart.Cell::owner, Report.Owner.ORDER)))
                .map(cell -> new Report.Item(
                        steps.get(cell.getKey().step()),
                        cell.getKey().owner(),
                        Consumption.of(cell.getValue().milliseconds()),
                        cell.getValue().blindShare()))
                .toList();
        Amount total = cells.values().stream().map(ReportPart.Sum::milliseconds).reduce(Amount.NONE, Amount::plus);
        return new Report(
                window,
                request.basis(),
                request.groupBy(),
                request.step(),
                request.zone().getId(),
                !notes.isEmpty(),
                List.copyOf(notes),
                coverage,
                items,
                Consumption.of(total),
                Consumption.of(blindTotal),
                BlindShares.ofFigures(blindTotal, total).max(blindTime));
    }

    private static ReportPart.Known both(ReportPart.Known one, ReportPart.Known other) {
        ReportPart.Known later = one.span().since().isAfter(other.span().since()) ? one : other;
        return new ReportPart.Known(one.span().within(other.span()), later.whyNotBefore(), one.origin());
    }

    private void noteWhatIsMissing(String cluster, ReportPart.Known extent, Span window, Instant latest) {
        Span known = extent.span();
        if (window.since().isBefore(known.since())) {
            notes.add(extent.whyNotBefore());
        }
        // With no end given, clusters differ by a heartbeat or so, which is no gap.
        Instant expected = request.until() == null ? latest.minus(Event.MAX_SILENCE) : window.until();
        if (expected.isAfter(known.until()) || !window.since().isBefore(known.until())) {
            notes.add("cluster " + cluster + " is known only up to " + known.until());
        }
    }

    private Report.Coverage add(String cluster, Source.Origin origin, Span covered, List<Span> steps) {
        List<ReportPart.Sums> parts = books.ask(
                cluster,
                request.namespace(),
                new ReportPart.Consumed(
                        cluster,
                        request,
                        covered,
                        steps.stream().map(step -> step.within(covered)).toList()));
        for (ReportPart.Sums part : parts) {
            part.entries()
                    .forEach(entry ->
                            cells.merge(entry.cell(), entry.sum(!part.blind().isEmpty()), ReportPart.Sum::plus));
            ReportPart.requireFew(cells.size());
            blindTotal = blindTotal.plus(part.whileBlind());
            notes.addAll(part.notes());
        }
        List<Blind> blind = Blind.merge(parts.stream().flatMap(part -> part.blind().stream()));
        blindTime = blindTime.max(BlindShares.ofTime(
                blind.stream().map(gap -> new Span(gap.since(), gap.until())).toList(), covered));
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
        return new Report.Coverage(cluster, origin, covered, blind, corrections);
    }
}
