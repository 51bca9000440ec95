package io.podledger.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.Bench;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.PricesFile;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.billing.TeamsFile;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.Basis;
import io.podledger.history.report.Report;
import io.podledger.history.report.Report.GroupBy;
import io.podledger.history.report.ReportQueries;
import io.podledger.kinds.manifest.SettingsFile;
import io.podledger.kinds.reader.Field;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks books for reports under some teams and prices. */
public record Bills(QueryRouter router, History history) {
    public static Bills of(Bench bench, String prices, String teams) {
        return of(bench.router(), Pasts.historyOf(bench), prices, teams);
    }

    public static Bills of(QueryRouter router, History history, String prices, String teams) {
        return new Bills(
                router.under(new BillingTerms(
                        teams == null ? Teams.NONE : read(teams, document -> TeamsFile.read(document, ZoneOffset.UTC)),
                        prices == null ? null : read(prices, PricesFile::read))),
                history);
    }

    public Report report(Instant since, GroupBy... levels) {
        return report(since, null, null, false, levels);
    }

    public Report report(Instant since, TimeRange.Step step, String team, boolean shareIdle, GroupBy... levels) {
        return ReportQueries.report(
                Pasts.of(router, history),
                new Report.Request(
                        null,
                        null,
                        since,
                        null,
                        step,
                        ZoneOffset.UTC,
                        levels[0],
                        Basis.HELD,
                        List.of(levels).subList(1, levels.length),
                        team,
                        shareIdle,
                        null,
                        null,
                        false,
                        List.of(),
                        Map.of(),
                        null));
    }

    /** Its team, application, pod and class of node, as far as it has them. */
    public static String nameOf(Report.Item row) {
        Report.Owner owner = row.owner();
        return Stream.of(
                        owner.idle() ? "idle" : owner.unattributed() ? "none" : owner.team(),
                        owner.name(),
                        owner.pod(),
                        owner.nodeClass())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "));
    }

    public static Map<String, String> costs(Report report) {
        return report.items().stream()
                .collect(
                        Collectors.toMap(Bills::nameOf, row -> row.consumption().cost()));
    }

    private static <T> T read(String yaml, Function<Field, T> reader) {
        return SettingsFile.read(new ByteArrayInputStream(yaml.getBytes(UTF_8)), "test", "settings", reader);
    }
}
