package io.podledger.aggregate.query;

import io.podledger.aggregate.ledger.BlindInterval;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.model.Amount;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One partition's share of a report. Each cell costs two look-ups for each account behind it, however long its span is. */
final class ReportPart {
    /** A row of the report: a step, by its number, and whose it is. */
    record Cell(int step, Report.Owner owner) {}

    record Entry(Cell cell, Amount milliseconds) {}

    record Known(Span span, String whyNotBefore, Source.Origin origin) {}

    /** What is known of a cluster. Empty if it never had the namespace that is asked about. */
    record Extent(String cluster, @Nullable String namespace) implements Ask<List<Known>> {
        @Override
        public List<Known> run(Replica replica, Viewer viewer) {
            Past past = Past.of(replica, cluster, viewer.grant());
            return namespace != null && !past.hasNamespace(namespace)
                    ? List.of()
                    : List.of(new Known(
                            past.known(viewer.now()),
                            past.whyNotBefore(),
                            past.sync().entry().source().origin()));
        }
    }

    record Sums(List<Entry> entries, Amount whileBlind, List<BlindInterval> blind, List<String> notes) {}

    record Consumed(String cluster, Report.Request request, Span covered, List<Span> steps) implements Ask<Sums> {
        @Override
        public Sums run(Replica replica, Viewer viewer) {
            return new ReportPart(Past.of(replica, cluster, viewer.grant()), this).sums();
        }
    }

    private final Past past;
    private final Consumed asked;
    private final Report.Request request;
    private final Map<Cell, Amount> cells = new HashMap<>();
    private Amount whileBlind = Amount.NONE;

    private ReportPart(Past past, Consumed asked) {
        this.past = past;
        this.asked = asked;
        this.request = asked.request;
    }

    static void requireFew(int rows) {
        if (rows > ReportQueries.MAX_ROWS) {
            throw Failure.badInput("that report has more than " + ReportQueries.MAX_ROWS
                    + " rows: take longer steps, a shorter window or one namespace");
        }
    }

    private Sums sums() {
        var kinds = new HashSet<>(Past.kindsBehind(request.basis()));
        if (request.groupBy() == Report.GroupBy.TEAM) {
            kinds.add(GroupKind.NAMESPACE);
        }
        List<BlindInterval> intervals = past.blind(asked.covered, kinds);
        List<Span> blind = Blind.merge(intervals.stream()).stream()
                .map(gap -> new Span(gap.since(), gap.until()))
                .toList();
        past.forEach(Subject.Type.TEAM, request.namespace(), request.since(), line -> addTeam(line, blind));
        switch (request.groupBy()) {
            case APPLICATION, PARENT, POD ->
                past.forEach(
                        Subject.Type.valueOf(request.groupBy().name()),
                        request.namespace(),
                        request.since(),
                        this::addApplication);
            case CLUSTER, NAMESPACE, TEAM -> {}
        }
        return new Sums(
                cells.entrySet().stream()
                        .map(cell -> new Entry(cell.getKey(), cell.getValue()))
                        .toList(),
                whileBlind,
                intervals,
                Stream.concat(
                                past.whyUnwatched(request.namespace(), asked.covered).stream(),
                                Stream.ofNullable(past.store().standbyLag())
                                        .map(lag -> "a standby answered, so the latest changes may be missing"))
                        .toList());
    }

    private void addTeam(Past.Line line, List<Span> blind) {
        whileBlind = line.consumed(blind, request.basis()).stream().reduce(whileBlind, Amount::plus);
        switch (request.groupBy()) {
            case CLUSTER -> post(line, Report.Owner.of(past.cluster(), null, false), Amount::plus);
            case NAMESPACE ->
                post(line, Report.Owner.of(past.cluster(), line.subject().namespace(), false), Amount::plus);
            case TEAM -> post(line, Report.Owner.ofTeam(line.subject().team()), Amount::plus);
            case PARENT -> post(line, withoutParent(line), Amount::plus);
            case APPLICATION, POD -> {}
        }
    }

    private void addApplication(Past.Line line) {
        post(line, Report.Owner.of(past.cluster(), line.subject()), Amount::plus);
        if (request.groupBy() == Report.GroupBy.PARENT) {
            // What has no parent has no account: it is the namespace's total, less what has one.
            post(line, withoutParent(line), Amount::minus);
        }
    }

    private Report.Owner withoutParent(Past.Line line) {
        return Report.Owner.of(past.cluster(), line.subject().namespace(), true);
    }

    private void post(Past.Line line, Report.Owner owner, BinaryOperator<Amount> operator) {
        List<Amount> consumed = line.consumed(asked.steps, request.basis());
        for (int step = 0; step < consumed.size(); step++) {
            if (!consumed.get(step).isEmpty()) {
                var cell = new Cell(step, owner);
                cells.put(cell, operator.apply(cells.getOrDefault(cell, Amount.NONE), consumed.get(step)));
            }
        }
        requireFew(cells.size());
    }
}
