package io.podledger.cli.option;

import io.podledger.aggregate.query.usage.Selection;
import io.podledger.api.route.Question;
import io.podledger.model.facts.Requirement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which applications a command is about. */
public final class SelectOptions {
    @Option(names = "--team", paramLabel = "TEAM", description = "Only this team's applications.")
    @Nullable
    String team;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only applications with these labels, as for kubectl. Ingest needs them in --keep-labels.")
    @Nullable
    String selector;

    public boolean isGiven() {
        return team != null || selector != null;
    }

    public Map<String, String> parameters() {
        return Question.parameters("team", team, "labelSelector", selector);
    }

    /** Of files, any label can be asked about. */
    public List<String> keys() {
        return Selection.parse(team, selector).labels().stream()
                .map(Requirement::key)
                .toList();
    }
}
