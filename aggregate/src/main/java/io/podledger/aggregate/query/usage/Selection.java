package io.podledger.aggregate.query.usage;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.Teams;
import io.podledger.model.Failure;
import io.podledger.model.facts.Requirement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which applications are wanted, by their team and their kept labels. */
public record Selection(@Nullable String team, List<Requirement> labels, Teams teams) {
    public static final Selection ALL = new Selection(null, List.of(), Teams.NONE);

    private static final int MOST_CHARACTERS = 4096;
    private static final Pattern TERM = Pattern.compile(
            "\\s*+(?:!\\s*+(?<absent>[\\w./-]++)|(?<key>[\\w./-]++)\\s*+(?:(?<sign>!=|==?)\\s*+(?<value>[\\w.-]*+)|(?<word>in|notin)\\s*+\\((?<values>[\\w.,\\s-]++)\\))?)\\s*+(?:,(?!\\s*$)|$)");

    /** The selector is written as for kubectl. Throws a Failure if it is not one. */
    public static Selection parse(@Nullable String team, @Nullable String selector) {
        String text = requireNonNullElse(selector, "").strip();
        var terms = new ArrayList<Requirement>();
        Matcher term = TERM.matcher(text);
        for (int at = 0; at < text.length(); at = term.end()) {
            if (text.length() > MOST_CHARACTERS
                    || !term.region(at, text.length()).lookingAt()) {
                throw Failure.badInput(
                        "the label selector must be as for kubectl, such as app=etl,tier!=test, and of at most "
                                + MOST_CHARACTERS + " characters");
            }
            terms.add(requirement(term));
        }
        return new Selection(team, terms, Teams.NONE);
    }

    public Selection under(Teams mended) {
        return team == null
                ? this
                : new Selection(team, labels, new Teams(mended.byAlias(), mended.byNamespace(), Map.of()));
    }

    private static Requirement requirement(Matcher term) {
        if (term.group("absent") != null) {
            return new Requirement(term.group("absent"), "DoesNotExist", List.of());
        }
        String values = term.group("value") == null ? term.group("values") : term.group("value");
        boolean negated = "!=".equals(term.group("sign")) || "notin".equals(term.group("word"));
        return values == null
                ? new Requirement(term.group("key"), "Exists", List.of())
                : new Requirement(
                        term.group("key"),
                        negated ? "NotIn" : "In",
                        List.of(values.strip().split("\\s*,\\s*", -1)));
    }

    public boolean matches(String namespace, @Nullable String itsTeam, Map<String, String> itsLabels, Instant time) {
        return (team == null || teams.isOf(team, namespace, itsTeam, time))
                && labels.stream().allMatch(term -> term.isMetBy(itsLabels.get(term.key())));
    }

    /** Throws a Failure for a label that no application carries: to select by it would give a false zero. */
    public void requireKept(List<String> kept) {
        labels.forEach(term -> requireKept(term.key(), kept));
    }

    public static void requireKept(String label, List<String> kept) {
        if (!kept.contains(label)) {
            throw Failure.badInput("the label " + label + " is not kept: add it to ingest's --keep-labels"
                    + (kept.isEmpty() ? "" : ", which has " + String.join(", ", kept)));
        }
    }
}
