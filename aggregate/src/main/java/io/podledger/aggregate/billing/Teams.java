package io.podledger.aggregate.billing;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Mends attribution.
 *
 * @param byAlias each other spelling, and the team that it means
 * @param byNamespace the team that takes what has none there
 */
public record Teams(
        Map<String, List<Tenure>> byAlias, Map<String, List<Tenure>> byNamespace, Map<String, Budget> budgets) {
    public static final Teams NONE = new Teams(Map.of(), Map.of(), Map.of());

    /** What is shown, and may be asked for, in place of no team. */
    public static final String UNATTRIBUTED = "unattributed";

    /** The time in which a name is a team's. Those of one name do not overlap. */
    public record Tenure(
            String team, @Nullable Instant from, @Nullable Instant until) {
        public TimeRange range() {
            return new TimeRange(requireNonNullElse(from, Instant.MIN), requireNonNullElse(until, Instant.MAX));
        }
    }

    /** Of what was booked to that team, or to none, in a namespace. */
    public @Nullable String of(String namespace, @Nullable String booked, Instant time) {
        String team = booked;
        for (Tenure one : booked == null
                ? byNamespace.getOrDefault(namespace, List.of())
                : byAlias.getOrDefault(booked, List.of())) {
            team = !time.isBefore(one.range().since())
                            && time.isBefore(one.range().until())
                    ? one.team
                    : team;
        }
        return UNATTRIBUTED.equals(team) ? null : team;
    }

    /** Whether that is the team that a question names, in any of its spellings. */
    public boolean isOf(String asked, String namespace, @Nullable String booked, Instant time) {
        return Objects.equals(of(namespace, asked, time), of(namespace, booked, time));
    }

    public boolean mendsNothing() {
        return byAlias.isEmpty() && byNamespace.isEmpty();
    }

    /** The teams that the file names. */
    public Set<String> names() {
        return Stream.concat(tenures().map(Tenure::team), budgets.keySet().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The instants at which a name changes hands. */
    public NavigableSet<Instant> changes() {
        return tenures()
                .flatMap(one -> Stream.of(one.from, one.until))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Of what bears on a report, which budgets do not. */
    public String digest() {
        return Json.digest(List.of(byAlias, byNamespace));
    }

    private Stream<Tenure> tenures() {
        return Stream.concat(byAlias.values().stream(), byNamespace.values().stream())
                .flatMap(List::stream);
    }
}
