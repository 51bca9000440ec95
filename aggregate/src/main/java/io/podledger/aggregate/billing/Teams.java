package io.podledger.aggregate.billing;

import io.podledger.kinds.reader.Field;
import io.podledger.model.Names;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Mends attribution.
 *
 * @param byAlias each other spelling, and the team that it means
 * @param byNamespace the team that takes what has none there
 */
public record Teams(Map<String, String> byAlias, Map<String, String> byNamespace) {
    public static final Teams NONE = new Teams(Map.of(), Map.of());

    /** What is shown, and may be asked for, in place of no team. */
    public static final String UNATTRIBUTED = "unattributed";

    private static final int MOST_NAMES = 100_000;

    /** The content of a {@code --teams} file. A mistake is a ProblemException. */
    public static Teams read(Field document) {
        Field teams = document.only("teams").get("teams").require();
        Map<String, Field> entries =
                new TreeMap<>(teams.map(name -> true, entry -> entry.only("aliases", "namespaces")));
        var byAlias = new TreeMap<String, String>();
        var byNamespace = new TreeMap<String, String>();
        entries.forEach((team, entry) -> {
            if (!Names.isValid(team) || team.equals(UNATTRIBUTED)) {
                throw entry.problem("a team's name has " + Names.RULE + ", and is not " + UNATTRIBUTED);
            }
            for (Field alias : entry.get("aliases").atMost(MOST_NAMES)) {
                if (entries.containsKey(alias.fact("")) && !alias.fact("").equals(team)) {
                    throw alias.problem("is a team of its own here: remove one of the two");
                }
                give(alias, team, byAlias);
            }
            entry.get("namespaces").atMost(MOST_NAMES).forEach(namespace -> give(namespace, team, byNamespace));
        });
        return new Teams(byAlias, byNamespace);
    }

    private static void give(Field name, String team, Map<String, String> owners) {
        String other = owners.put(
                name.matching("[\\w.-]{1,253}", "one name, of letters, digits, dots, dashes and underscores"), team);
        if (other != null && !other.equals(team)) {
            throw name.problem("is also given to " + other + ": remove one of the two");
        }
    }

    /** Of what was booked to that team, or to none, in a namespace. */
    public @Nullable String of(String namespace, @Nullable String booked) {
        String team = booked == null ? byNamespace.get(namespace) : byAlias.getOrDefault(booked, booked);
        return UNATTRIBUTED.equals(team) ? null : team;
    }

    /** Whether that is the team that a question names, in any of its spellings. */
    public boolean isOf(String asked, String namespace, @Nullable String booked) {
        return Objects.equals(of(namespace, asked), of(namespace, booked));
    }

    /** The teams that the file names. */
    public Set<String> names() {
        var names = new TreeSet<>(byAlias.values());
        names.addAll(byNamespace.values());
        return names;
    }
}
