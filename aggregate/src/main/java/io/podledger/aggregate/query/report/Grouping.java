package io.podledger.aggregate.query.report;

import io.podledger.aggregate.query.report.Report.GroupBy;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.model.AppRef;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a report's rows something belongs in, and their order. */
record Grouping(Report.Request request, String cluster) {
    /** With no unit, it has none in this grouping, or no parent. */
    Report.Owner rowOf(String namespace, @Nullable Subject unit, @Nullable String team, @Nullable String nodeClass) {
        AppRef named = unit == null ? null : unit.application();
        Subject pod = unit != null && unit.type() == Subject.Type.POD ? unit : null;
        return new Report.Owner(
                namesClusters() ? cluster : null,
                namesNamespaces() ? namespace : null,
                request.has(GroupBy.TEAM) ? team : null,
                named == null ? null : named.group(),
                named == null ? null : named.kind(),
                named == null ? null : named.name(),
                pod == null ? null : pod.podName(),
                pod == null ? null : pod.podUid(),
                request.has(GroupBy.TEAM) ? team == null : request.has(GroupBy.PARENT) && unit == null,
                request.has(GroupBy.NODE) ? nodeClass : null,
                false);
    }

    Report.Owner idleRowOf(@Nullable String nodeClass) {
        return new Report.Owner(
                namesClusters() ? cluster : null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                false,
                request.has(GroupBy.NODE) ? nodeClass : null,
                true);
    }

    /** By step, and then by each level in turn. Idle, and what is nobody's, come last. */
    static Comparator<ReportPart.Cell> order(Report.Request request) {
        Comparator<Report.Owner> order = Comparator.comparing(Report.Owner::idle);
        for (GroupBy level : Stream.concat(Stream.of(request.groupBy()), request.thenBy().stream())
                .toList()) {
            order = order.thenComparing(orderBy(level));
        }
        return Comparator.comparing(ReportPart.Cell::step).thenComparing(ReportPart.Cell::owner, order);
    }

    private static Comparator<Report.Owner> orderBy(GroupBy level) {
        return switch (level) {
            case CLUSTER -> by(Report.Owner::cluster);
            case NAMESPACE -> orderBy(GroupBy.CLUSTER).thenComparing(by(Report.Owner::namespace));
            case TEAM -> by(Report.Owner::team);
            case NODE -> by(Report.Owner::nodeClass);
            case APPLICATION, TREE, PARENT, POD ->
                Comparator.comparing((Report.Owner row) -> row.name() == null)
                        .thenComparing(orderBy(GroupBy.NAMESPACE))
                        .thenComparing(row -> String.valueOf(row.application()))
                        .thenComparing(by(Report.Owner::pod))
                        .thenComparing(by(Report.Owner::uid));
        };
    }

    private static Comparator<Report.Owner> by(Function<Report.Owner, @Nullable String> field) {
        return Comparator.comparing(field, Comparator.nullsLast(Comparator.naturalOrder()));
    }

    private boolean namesClusters() {
        return request.has(GroupBy.CLUSTER) || namesNamespaces();
    }

    private boolean namesNamespaces() {
        return request.has(GroupBy.NAMESPACE) || request.unit() != null;
    }
}
