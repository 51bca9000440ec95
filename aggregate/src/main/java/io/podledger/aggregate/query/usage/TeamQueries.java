package io.podledger.aggregate.query.usage;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.query.Freshness;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.TeamShare;
import io.podledger.model.Names;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Figures;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each team holds now. */
public final class TeamQueries {
    /** With no team, it is what is unattributed. */
    public record TeamUsage(
            String cluster,
            @Nullable String team,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unattributed,
            List<String> namespaces,
            @JsonUnwrapped Figures.Capped figures) {}

    record Part(String namespace, @Nullable String team, Figures figures) {}

    record Parts(List<Part> parts, Freshness freshness) {}

    public record Held(String cluster, @Nullable String namespace) implements PartitionQuery<Parts> {
        @Override
        public Parts run(Replica replica, Viewer viewer) {
            Freshness freshness = new QueryRouter.FreshnessOf(cluster, namespace).run(replica, viewer);
            Range<TeamShare> all = StoreKeys.teamShares(cluster);
            List<Range<TeamShare>> ranges = (namespace == null
                            ? viewer.grant().onlyNamespaces(cluster)
                            : Optional.of(List.of(namespace)))
                    .map(names -> names.stream().map(all::under).toList())
                    .orElse(List.of(all));
            return new Parts(
                    ranges.stream()
                            .flatMap(range -> replica.rows(range).stream())
                            .map(Row::value)
                            .filter(share -> !share.namespace().equals(Names.CLUSTER_SCOPE))
                            .map(share -> new Part(
                                    share.namespace(),
                                    share.team(),
                                    share.figures()
                                            .minus(Figures.ofPods(
                                                    Amount.NONE,
                                                    share.figures().placed().only(Billed::isKey)))))
                            .toList(),
                    freshness);
        }
    }

    private TeamQueries() {}

    /** By name, in one namespace or in all that may be seen. */
    public static Page<TeamUsage> teams(QueryRouter router, String cluster, @Nullable String namespace, Paging paging) {
        List<Parts> all = router.ask(cluster, namespace, new Held(cluster, namespace));
        Map<Optional<String>, List<Part>> byTeam = all.stream()
                .flatMap(one -> one.parts.stream())
                .collect(Collectors.groupingBy(part ->
                        Optional.ofNullable(router.terms().teams().of(part.namespace, part.team, router.now()))));
        Stream<Row<TeamUsage>> rows = byTeam.entrySet().stream()
                .map(team -> new Row<>(
                        team.getKey().map(name -> "0" + name).orElse("1"),
                        new TeamUsage(
                                cluster,
                                team.getKey().orElse(null),
                                team.getKey().isEmpty(),
                                team.getValue().stream()
                                        .map(Part::namespace)
                                        .distinct()
                                        .sorted()
                                        .toList(),
                                team.getValue().stream()
                                        .map(Part::figures)
                                        .reduce(Figures.NONE, Figures::plus)
                                        .capped())));
        return Page.merge(
                List.of(new Rows<>(
                        paging.pick(rows),
                        all.stream()
                                .map(Parts::freshness)
                                .reduce(Freshness::and)
                                .orElseThrow())),
                paging);
    }
}
