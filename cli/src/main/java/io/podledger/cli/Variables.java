package io.podledger.cli;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Gives each option that was not typed the value of its {@code PODLEDGER_} variable. */
record Variables(Map<String, String> environment, List<String> typed) implements CommandLine.IDefaultValueProvider {
    /** Of each set only one can hold, and what is typed comes before a variable. */
    private static final List<Set<String>> RIVALS = List.of(
            Set.of("--from", "--server"),
            Set.of("--from", "--demo", "--kubeconfig"),
            Set.of("--from", "--demo", "--context"),
            Set.of("--from", "--demo", "--namespaces"),
            Set.of("--at", "--since", "--verify"),
            Set.of("--archive", "--archive-dir", "--verify"),
            Set.of("--token-file", "--no-auth"),
            Set.of("--auth", "--no-auth"));

    @Override
    public @Nullable String defaultValue(CommandLine.Model.ArgSpec argument) {
        if (!(argument instanceof CommandLine.Model.OptionSpec option)
                || option.usageHelp()
                || option.versionHelp()
                || hasTypedRival(option.longestName())) {
            return null;
        }
        String value = environment.get("PODLEDGER_"
                + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT));
        return value == null || value.isEmpty() ? null : value;
    }

    private boolean hasTypedRival(String option) {
        return RIVALS.stream()
                .filter(rivals -> rivals.contains(option))
                .anyMatch(rivals -> typed.stream().anyMatch(word -> rivals.contains(word.split("=", 2)[0])));
    }
}
