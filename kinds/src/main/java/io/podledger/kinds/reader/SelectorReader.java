package io.podledger.kinds.reader;

import io.podledger.model.facts.Requirement;
import java.util.ArrayList;
import java.util.List;

/** Reads label selectors, and the terms that a quota's scope selector shares with them. */
public final class SelectorReader {
    private SelectorReader() {}

    public static List<Requirement> labels(Field selector) {
        var terms =
                new ArrayList<>(Requirement.allOf(selector.get("matchLabels").strings(key -> true)));
        terms.addAll(selector.get("matchExpressions").list(term -> requirement(term, "key")));
        return terms;
    }

    public static Requirement requirement(Field term, String keyField) {
        return new Requirement(
                term.get(keyField).fact(""),
                term.get("operator").fact(""),
                term.get("values").list(value -> value.fact("")));
    }
}
