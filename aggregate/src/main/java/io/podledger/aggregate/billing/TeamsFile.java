package io.podledger.aggregate.billing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.reader.Field;
import io.podledger.model.Json;
import io.podledger.model.Names;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Checks the content of a {@code --teams} file. Each mistake is a ProblemException that says what to correct. */
public final class TeamsFile {
    private static final int MOST_NAMES = 100_000;
    private static final int MOST_ENTRIES = 1000;

    private final ZoneId zone;
    private final Map<String, Field> teams;
    private final Map<String, List<Teams.Tenure>> byAlias = new TreeMap<>();
    private final Map<String, List<Teams.Tenure>> byNamespace = new TreeMap<>();
    private final Map<String, Budget> budgets = new TreeMap<>();

    private TeamsFile(Field document, ZoneId zone) {
        this.zone = zone;
        this.teams = new TreeMap<>(document.only("teams").get("teams").require().map(name -> true, entry -> entry));
    }

    /** A date is midnight in that zone. */
    public static Teams read(Field document, ZoneId zone) {
        var file = new TeamsFile(document, zone);
        file.teams.forEach(
                (team, entries) -> (entries.json().isArray() ? entries.atMost(MOST_ENTRIES) : List.of(entries))
                        .forEach(entry -> file.add(team, entry)));
        return new Teams(file.byAlias, file.byNamespace, file.budgets);
    }

    /** A document that gives the same reports. */
    public static JsonNode write(Teams teams) {
        ObjectNode document = Json.MAPPER.createObjectNode();
        ObjectNode all = document.putObject("teams");
        var entries = new HashMap<Teams.Tenure, ObjectNode>();
        Function<Teams.Tenure, ObjectNode> entryOf = tenure -> entries.computeIfAbsent(
                tenure,
                none -> all.withArrayProperty(tenure.team())
                        .addObject()
                        .setAll(((ObjectNode) Json.tree(tenure)).<ObjectNode>without("team")));
        teams.byAlias()
                .forEach((alias, tenures) -> tenures.forEach(tenure ->
                        entryOf.apply(tenure).withArrayProperty("aliases").add(alias)));
        teams.byNamespace()
                .forEach((namespace, tenures) -> tenures.forEach(tenure ->
                        entryOf.apply(tenure).withArrayProperty("namespaces").add(namespace)));
        return document;
    }

    private void add(String team, Field entry) {
        entry.only("aliases", "namespaces", "from", "until", "budget");
        if (!Names.isValid(team) || team.equals(Teams.UNATTRIBUTED)) {
            throw entry.problem("a team's name has " + Names.RULE + ", and is not " + Teams.UNATTRIBUTED);
        }
        var tenure = new Teams.Tenure(
                team,
                entry.get("from").ifPresent(time -> PricesFile.time(time, zone)),
                entry.get("until").ifPresent(time -> PricesFile.time(time, zone)));
        if (tenure.range().isEmpty()) {
            throw entry.get("until").problem("must be after from");
        }
        boolean dated = tenure.from() != null || tenure.until() != null;
        for (Field alias : entry.get("aliases").atMost(MOST_NAMES)) {
            // With dates, it is a team that was merged into this one.
            if (!dated && teams.containsKey(alias.fact("")) && !alias.fact("").equals(team)) {
                throw alias.problem("is a team of its own here: remove one of the two");
            }
            give(alias, tenure, byAlias);
        }
        entry.get("namespaces").atMost(MOST_NAMES).forEach(namespace -> give(namespace, tenure, byNamespace));
        Field budget = entry.get("budget");
        if (budget.isPresent() && (dated || budgets.put(team, budget(budget)) != null)) {
            throw budget.problem("a team has one budget, in an entry without from and until");
        }
    }

    private static void give(Field name, Teams.Tenure tenure, Map<String, List<Teams.Tenure>> owners) {
        List<Teams.Tenure> all = owners.computeIfAbsent(
                name.matching("[\\w.-]{1,253}", "one name, of letters, digits, dots, dashes and underscores"),
                none -> new ArrayList<>(1));
        if (!all.contains(tenure)) {
            all.stream()
                    .filter(other -> !other.range().within(tenure.range()).isEmpty())
                    .findFirst()
                    .ifPresent(other -> {
                        throw name.problem("is also given to " + other.team()
                                + ": remove one of the two, or part them with from and until");
                    });
            all.add(tenure);
            all.sort(Comparator.comparing(one -> one.range().since()));
        }
    }

    private static Budget budget(Field budget) {
        budget.only("per", "cost", "gpuHours", "coreHours", "enforce");
        var limits = new EnumMap<Budget.Measure, BigDecimal>(Budget.Measure.class);
        for (Budget.Measure measure : Budget.Measure.values()) {
            Optional.ofNullable(budget.get(measure.field())
                            .ifPresent(limit -> limit.matching(
                                    "\\d{1,15}(\\.\\d{1,9})?([eE][-+]?\\d)?",
                                    "a number from 0 up, with a point and no unit, such as 5000")))
                    .ifPresent(limit -> limits.put(measure, new BigDecimal(limit)));
        }
        if (limits.isEmpty()) {
            throw budget.problem("limits nothing: add cost, gpuHours or coreHours");
        }
        return new Budget(
                Budget.Period.valueOf(budget.get("per")
                        .matching("week|month|quarter", "week, month or quarter")
                        .toUpperCase(Locale.ROOT)),
                limits,
                budget.get("enforce").isPresent()
                        && budget.get("enforce")
                                .matching("true|false", "true or false")
                                .equals("true"));
    }
}
