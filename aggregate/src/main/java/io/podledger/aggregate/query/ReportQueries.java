package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.ledger.BlindInterval;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.query.Report.GroupBy;
import io.podledger.aggregate.query.Report.Owner;
import io.podledger.model.Amount;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.event.Event;
import io.podledger.model.event.Source;
import io.podledger.model.output.Consumption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Builds one report. Each row costs two look-ups for each account behind it, however long its span is. */
public final class ReportQueries {
    public static final int MAX_ROWS = 500_000;

    private record Cell(int step, Owner owner) {}

    private final Books books;
    private final Report.Request request;
    private final Map<Cell, Amount> cells = new HashMap<>();
    private final List<String> notes = new ArrayList<>();
    private Amount blindTotal = Amount.NONE;

    private ReportQueries(Books books, Report.Request request) {
        this.books = books;
        this.request = request;
    }

    public static Report report(Books books, Report.Request request) {
        return new ReportQueries(books, request).build();
    }

    private Report build() {
        if (request.until() != null && !request.since().isBefore(request.until())) {
            throw Failure.badInput("since must be before until");
        }
        var known = new TreeMap<String, Span>();
        for (String cluster : books.clusters(request.cluster())) {
            List<Span> parts = onPartitions(cluster, past -> past.known(books.now()));
            parts.stream().reduce(Span::within).ifPresent(span -> known.put(cluster, span));
        }
        if (known.isEmpty()) {
            throw Failure.notFound("the history has no namespace " + request.namespace());
        }
        Instant latest = known.values().stream()
                .map(Span::until)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        var window = new Span(request.since(), requireNonNullElse(request.until(), latest));
        known.forEach((cluster, span) -> noteWhatIsMissing(cluster, span, window, latest));
        if (known.values().stream().allMatch(span -> window.within(span).isEmpty())) {
            throw Failure.outOfRange("nothing is known of that window: " + String.join("; ", notes));
        }
        Instant earliest = known.values().stream()
                .map(Span::since)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        List<Span> steps = window.within(new Span(earliest, latest)).split(request.step(), request.zone());
        var coverage = new ArrayList<Report.Coverage>();
        known.forEach((cluster, span) -> {
            if (!window.within(span).isEmpty()) {
                coverage.add(add(cluster, window.within(span), steps));
            }
        });
        List<Report.Item> items = cells.entrySet().stream()
                .filter(cell -> !cell.getValue().isEmpty())
                .sorted(Map.Entry.comparingByKey(
                        Comparator.comparing(Cell::step).thenComparing(Cell::owner, Owner.ORDER)))
                .map(cell -> new Report.Item(
                        steps.get(cell.getKey().step), cell.getKey().owner, Consumption.of(cell.getValue())))
                .toList();
        Amount total = cells.values().stream().reduce(Amount.NONE, Amount::plus);
        return new Report(
                window,
                request.basis(),
                request.groupBy(),
                request.step(),
                request.zone().getId(),
                !notes.isEmpty(),
                notes,
                coverage,
                items,
                Consumption.of(total),
                Consumption.of(blindTotal));
    }

    private void noteWhatIsMissing(String cluster, Span known, Span window, Instant latest) {
        if (window.since().isBefore(known.since())) {
            notes.add(onPartitions(cluster, Past::whyNotBefore).stream()
                    .max(Comparator.naturalOrder())
                    .orElseThrow());
        }
        // With no end given, clusters differ by a heartbeat or so, which is no gap.
        Instant expected = request.until() == null ? latest.minus(Event.MAX_SILENCE) : window.until();
        if (expected.isAfter(known.until()) || !window.since().isBefore(known.until())) {
            notes.add("cluster " + cluster + " is known only up to " + known.until());
        }
    }

    private Report.Coverage add(String cluster, Span covered, List<Span> steps) {
        List<Span> cut = steps.stream().map(step -> step.within(covered)).toList();
        var kinds = new HashSet<>(Past.kindsBehind(request.basis()));
        if (request.groupBy() == GroupBy.TEAM) {
            kinds.add(GroupKind.NAMESPACE);
        }
        List<List<BlindInterval>> blind = onPartitions(cluster, past -> {
            List<BlindInterval> intervals = past.blind(covered, kinds);
            add(
                    past,
                    cut,
                    Blind.merge(intervals.stream()).stream()
                            .map(gap -> new Span(gap.from(), gap.to()))
                            .toList());
            return intervals;
        });
        onPartitions(cluster, past -> past.whyUnwatched(request.namespace(), covered))
                .get(0)
                .ifPresent(notes::add);
        Source.Origin origin = onPartitions(
                        cluster, past -> past.standing().entry().source().origin())
                .get(0);
        return new Report.Coverage(
                cluster, origin, covered, Blind.merge(blind.stream().flatMap(List::stream)));
    }

    private void add(Past past, List<Span> steps, List<Span> blind) {
        GroupBy groupBy = request.groupBy();
        String cluster = past.cluster();
        past.forEach(Subject.Type.TEAM, request.namespace(), request.since(), line -> {
            blindTotal = line.consumed(blind, request.basis()).stream().reduce(blindTotal, Amount::plus);
            String team = line.subject().team();
            switch (groupBy) {
                case CLUSTER ->
                    post(line, steps, new Owner(cluster, null, null, null, null, null, false), Amount::plus);
                case NAMESPACE ->
                    post(
                            line,
                            steps,
                            new Owner(cluster, line.subject().namespace(), null, null, null, null, false),
                            Amount::plus);
                case TEAM ->
                    post(line, steps, new Owner(null, null, team, null, null, null, team == null), Amount::plus);
                case PARENT -> post(line, steps, withoutParent(cluster, line.subject()), Amount::plus);
                case APPLICATION, POD -> {}
            }
        });
        if (groupBy == GroupBy.APPLICATION || groupBy == GroupBy.PARENT || groupBy == GroupBy.POD) {
            past.forEach(Subject.Type.valueOf(groupBy.name()), request.namespace(), request.since(), line -> {
                Subject subject = line.subject();
                boolean pod = groupBy == GroupBy.POD;
                post(
                        line,
                        steps,
                        new Owner(
                                cluster,
                                subject.namespace(),
                                null,
                                subject.application(),
                                pod ? subject.podName() : null,
                                pod ? subject.podUid() : null,
                                false),
                        Amount::plus);
                if (groupBy == GroupBy.PARENT) {
                    // What has no parent has no account: it is the namespace's total, less what has one.
                    post(line, steps, withoutParent(cluster, subject), Amount::minus);
                }
            });
        }
    }

    private static Owner withoutParent(String cluster, Subject subject) {
        return new Owner(cluster, subject.namespace(), null, null, null, null, true);
    }

    private void post(Past.Line line, List<Span> steps, Owner owner, BinaryOperator<Amount> operator) {
        List<Amount> consumed = line.consumed(steps, request.basis());
        for (int step = 0; step < steps.size(); step++) {
            if (!consumed.get(step).isEmpty()) {
                var cell = new Cell(step, owner);
                cells.put(cell, operator.apply(cells.getOrDefault(cell, Amount.NONE), consumed.get(step)));
            }
        }
        if (cells.size() > MAX_ROWS) {
            throw Failure.badInput("that report has more than " + MAX_ROWS
                    + " rows: take longer steps, a shorter window or one namespace");
        }
    }

    /** Empty if the cluster never had the namespace that is asked about. */
    private <T> List<T> onPartitions(String cluster, Function<Past, T> query) {
        String namespace = request.namespace();
        if (namespace == null) {
            return books.partitions().readAll(store -> query.apply(Past.of(store, cluster)));
        }
        return books.partitions().read(books.partitions().partitionOf(new NamespaceKey(cluster, namespace)), store -> {
            Past past = Past.of(store, cluster);
            return past.hasNamespace(namespace) ? List.of(query.apply(past)) : List.of();
        });
    }
}
