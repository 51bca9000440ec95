package io.podledger.cli;

import io.podledger.model.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How objects are read, wherever they are. */
final class ReadOptions {
    private static final int MOST_LABELS = 32;
    private static final Pattern LABEL = Pattern.compile("([a-z0-9.-]{1,253}/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");

    @Mixin
    KindsOption kinds;

    @Option(
            names = "--keep-labels",
            paramLabel = "KEY",
            split = ",",
            description = "Labels that applications and completions carry, and can be selected by.")
    private List<String> labels = new ArrayList<>();

    List<String> keepLabels() {
        List<String> keys =
                labels.stream().map(String::strip).distinct().sorted().toList();
        if (keys.size() > MOST_LABELS) {
            throw Failure.badInput("--keep-labels takes at most " + MOST_LABELS + " keys");
        }
        for (String key : keys) {
            if (!LABEL.matcher(key).matches()) {
                throw Failure.badInput(
                        "--keep-labels: '" + key + "' is not a label's key, such as app or example.com/project");
            }
        }
        return keys;
    }
}
