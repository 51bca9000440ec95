package io.podledger.cli;

import io.podledger.api.Question;
import io.podledger.model.facts.Requirement;
import io.podledger.model.facts.internal.Selection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which applications a command is about. */
final class SelectOptions {
    @Option(names = "--team", paramLabel = "TEAM", description = "Only this team's applications.")
    @Nullable
    String team;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only those with these labels, as for kubectl. Ingest must keep them.")
    @Nullable
    String selector;

    boolean isGiven() {
        return team != null || selector != null;
    }

    Map<String, String> parameters() {
        return Question.parameters("team", team, "labelSelector", selector);
    }

    /** Of files, any label can be asked about. */
    List<String> keys() {
        return Selection.parse(team, selector).labels().stream()
                .map(Requirement::key)
                .toList();
    }
}
