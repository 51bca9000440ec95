package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.ledger.BlindInterval;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.model.Amount;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Source;
import io.podledger.model.internal.Correction;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One partition's share of a report. Each cell costs two look-ups for each account behind it, however long its span is. */
final class ReportPart {
    /** A row of the report: a step, by its number, and whose it is. */
    record Cell(int step, Report.Owner owner) {}

    /** What a cell consumed, the part of that which was blind, and the share of its time that was. */
    record Sum(Amount milliseconds, Amount blind, BigDecimal blindTime) {
        Sum plus(Sum other) {
            return new Sum(
                    milliseconds.plus(other.milliseconds), blind.plus(other.blind), blindTime.max(other.blindTime));
        }

        Sum negated() {
            return new Sum(Amount.NONE.minus(milliseconds), Amount.NONE.minus(blind), BigDecimal.ZERO);
        }

        BigDecimal blindShare() {
            return BlindShares.ofFigures(blind, milliseconds).max(blindTime);
        }
    }

    /** An instance of 0.1.0 gives only the milliseconds. */
    record Entry(
            Cell cell,
            Amount milliseconds,
            @Nullable Amount blind,
            @Nullable BigDecimal blindTime) {
        Sum sum(boolean anyBlind) {
            return new Sum(
                    milliseconds,
                    requireNonNullElse(blind, anyBlind ? milliseconds : Amount.NONE),
                    requireNonNullElse(blindTime, BigDecimal.ZERO));
        }
    }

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

    record Sums(
            List<Entry> entries,
            Amount whileBlind,
            List<BlindInterval> blind,
            List<String> notes,
            List<Correction> corrections) {}

    record Consumed(String cluster, Report.Request request, Span covered, List<Span> steps) implements Ask<Sums> {
        @Override
        public Sums run(Replica replica, Viewer viewer) {
            return new ReportPart(Past.of(replica, cluster, viewer.grant()), this).sums();
        }
    }

    private final Past past;
    private final Consumed asked;
    private final Report.Request request;
    private final Map<Cell, Sum> cells = new HashMap<>();
    private Amount whileBlind = Amount.NONE;
    private List<Span> blind = List.of();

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
        List<BlindInterval> intervals = past.blind(
                asked.covered,
                Past.kindsBehind(request.basis())
                        .or(kind -> request.groupBy() == Report.GroupBy.TEAM && kind.equals(GroupKind.NAMESPACE)));
        blind = Blind.merge(intervals.stream()).stream()
                .map(gap -> new Span(gap.since(), gap.until()))
                .toList();
        past.forEach(Subject.Type.TEAM, request.namespace(), request.since(), this::addTeam);
        switch (request.groupBy()) {
            case APPLICATION, PARENT, POD ->
                past.forEach(
                        Subject.Type.valueOf(request.groupBy().name()),
                        request.namespace(),
                        request.since(),
                        this::addApplication);
            case TREE ->
                past.forEach(
                        Subject.Type.APPLICATION,
                        request.namespace(),
                        request.since(),
                        line -> post(
                                line, Report.Owner.of(past.cluster(), past.topOf(line)), UnaryOperator.identity()));
            case CLUSTER, NAMESPACE, TEAM -> {}
        }
        return new Sums(
                cells.entrySet().stream()
                        .map(cell -> new Entry(
                                cell.getKey(),
                                cell.getValue().milliseconds,
                                cell.getValue().blind,
                                cell.getValue().blindTime))
                        .toList(),
                whileBlind,
                intervals,
                Stream.concat(
                                past.whyUnwatched(request.namespace(), asked.covered).stream(),
                                Stream.ofNullable(past.store().standbyLag())
                                        .map(lag -> "a standby answered, so the latest changes may be missing"))
                        .toList(),
                past.corrections(request.namespace(), asked.covered));
    }

    private void addTeam(Past.Line line) {
        whileBlind = line.consumed(blind, request.basis()).stream().reduce(whileBlind, Amount::plus);
        switch (request.groupBy()) {
            case CLUSTER -> post(line, Report.Owner.of(past.cluster(), null, false), UnaryOperator.identity());
            case NAMESPACE ->
                post(
                        line,
                        Report.Owner.of(past.cluster(), line.subject().namespace(), false),
                        UnaryOperator.identity());
            case TEAM -> post(line, Report.Owner.ofTeam(line.subject().team()), UnaryOperator.identity());
            case PARENT -> post(line, withoutParent(line), UnaryOperator.identity());
            case APPLICATION, POD, TREE -> {}
        }
    }

    private void addApplication(Past.Line line) {
        post(line, Report.Owner.of(past.cluster(), line.subject()), UnaryOperator.identity());
        if (request.groupBy() == Report.GroupBy.PARENT) {
            // What has no parent has no account: it is the namespace's total, less what has one.
            post(line, withoutParent(line), Sum::negated);
        }
    }

    private Report.Owner withoutParent(Past.Line line) {
        return Report.Owner.of(past.cluster(), line.subject().namespace(), true);
    }

    private void post(Past.Line line, Report.Owner owner, UnaryOperator<Sum> sign) {
        List<Amount> consumed = line.consumed(asked.steps, request.basis());
        for (int step = 0; step < consumed.size(); step++) {
            if (!consumed.get(step).isEmpty()) {
                Span span = asked.steps.get(step);

                Amount unseen = line.consumed(BlindShares.within(blind, span), request.basis()).stream()
                        .reduce(Amount.NONE, Amount::plus);
                // Any but a pod may have had pods that came and went unseen, also while it seemed to hold nothing.
                BigDecimal time =
                        line.subject().type() == Subject.Type.POD ? BigDecimal.ZERO : BlindShares.ofTime(blind, span);
                cells.merge(new Cell(step, owner), sign.apply(new Sum(consumed.get(step), unseen, time)), Sum::plus);
            }
        }
        requireFew(cells.size());
    }
}
