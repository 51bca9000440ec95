package io.podledger.cli.option;

import io.podledger.kinds.reader.Messages;
import io.podledger.model.Failure;
import io.podledger.model.event.LabelKeys;
import io.podledger.model.event.Source;
import io.podledger.model.facts.NodeClasses;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How objects are read, wherever they are. */
public final class ReadOptions {
    private static final int MOST_LABELS = 32;
    private static final Pattern LABEL = Pattern.compile("([a-z0-9.-]{1,253}/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");

    @Mixin
    public KindsOption kinds;

    @Option(
            names = "--keep-labels",
            paramLabel = "KEY",
            split = ",",
            description = "Labels that applications and completions carry, and can be selected by.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--team-label",
            paramLabel = "KEY",
            split = ",",
            description = "The labels that name a team, in order. Default: team")
    private List<String> team = List.of(Source.DEFAULT_TEAM_LABEL);

    @Option(
            names = "--node-labels",
            paramLabel = "KEY",
            split = ",",
            description =
                    "The labels that make a node's class. Default: instance type, capacity type, zone and GPU product")
    private List<String> node = NodeClasses.USUAL_LABELS;

    @Option(
            names = "--keep-messages",
            description =
                    "Keep the redacted text of a failure's message, which may still hold a secret. Default: only its reasons, exit codes and exception types")
    private boolean keepMessages;

    public Messages messages() {
        return keepMessages ? Messages.REDACTED : Messages.SUMMARY;
    }

    /** Throws a Failure for one that is no label's key. */
    public LabelKeys labels(List<String> alsoKept) {
        return new LabelKeys(
                String.join(",", keys("--team-label", team)),
                Stream.concat(keys("--keep-labels", labels).stream(), alsoKept.stream())
                        .distinct()
                        .sorted()
                        .toList(),
                keys("--node-labels", node).stream().sorted().toList());
    }

    private static List<String> keys(String option, List<String> given) {
        List<String> keys = given.stream().map(String::strip).distinct().toList();
        if (keys.size() > MOST_LABELS) {
            throw Failure.badInput(option + " takes at most " + MOST_LABELS + " keys");
        }
        for (String key : keys) {
            if (!LABEL.matcher(key).matches()) {
                throw Failure.badInput(
                        option + ": '" + key + "' is not a label's key, such as app or example.com/project");
            }
        }
        return keys;
    }
}
