package io.podledger.e2e;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.podledger.e2e.support.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** From its mark on, docs/commands.md is what {@code --help} says. {@code -Dwrite} writes it anew. */
class CommandsPageTest {
    private static final Path PAGE = Path.of("../docs/commands.md");
    private static final String MARK =
            "<!-- The rest is made from --help: ./mvnw test -Dtest=CommandsPageTest -Dsurefire.failIfNoSpecifiedTests=false -Dwrite -->\n";
    private static final String TABLE = "\n| Option | Meaning |\n|---|---|\n";

    /** An option that means the same in so many commands is described once. */
    private static final int SHARED_BY = 4;

    private final List<CommandSpec> commands = Commands.all().values().stream()
            .map(CommandLine::getCommandSpec)
            .filter(command -> !command.helpCommand())
            .toList();

    @Test
    void shouldSayWhatHelpSays() throws IOException {
        Map<String, List<ArgSpec>> shared = commands.stream()
                .flatMap(CommandsPageTest::arguments)
                .collect(groupingBy(CommandsPageTest::nameOf, TreeMap::new, toList()));
        shared.values()
                .removeIf(uses -> uses.size() < SHARED_BY
                        || uses.stream().map(CommandsPageTest::row).distinct().count() > 1);
        String page = Files.readString(PAGE);
        String made = page.substring(0, page.indexOf(MARK))
                + MARK
                + commands.stream()
                        .map(command -> "| [`%s`](#%1$s) | %s |\n"
                                .formatted(command.name(), description(command).replaceFirst("\\. .*", ".")))
                        .collect(joining("", "\n| Command | What it does |\n|---|---|\n", ""))
                + commands.stream().map(command -> section(command, shared)).collect(joining())
                + shared.values().stream()
                        .map(uses -> row(uses.get(0)))
                        .collect(joining("", "\n## Shared options\n" + TABLE, ""));
        if (System.getProperty("write") != null) {
            Files.writeString(PAGE, made);
        }

        assertThat(PAGE).hasContent(made);
    }

    private static String section(CommandSpec command, Map<String, ?> shared) {
        String own = arguments(command)
                .filter(one -> !shared.containsKey(nameOf(one)))
                .map(CommandsPageTest::row)
                .collect(joining());
        String others = arguments(command)
                .map(CommandsPageTest::nameOf)
                .filter(shared::containsKey)
                .map(name -> "`" + name + "`")
                .collect(joining(", "));
        return "\n## " + command.name() + "\n\n" + description(command) + "\n"
                + Stream.of(command.usageMessage().footer())
                        .skip(1)
                        .map(String::strip)
                        .collect(joining("\n", "\n```sh\n", "\n```\n"))
                + (own.isEmpty() ? "" : TABLE + own)
                + (others.isEmpty() ? "" : "\nIt takes these [shared options](#shared-options): " + others + ".\n");
    }

    private static String description(CommandSpec command) {
        return String.join(" ", command.usageMessage().description());
    }

    private static Stream<ArgSpec> arguments(CommandSpec command) {
        return command.args().stream()
                .filter(one -> !one.hidden()
                        && !(one instanceof OptionSpec option && (option.usageHelp() || option.versionHelp())));
    }

    private static String nameOf(ArgSpec argument) {
        return argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
    }

    private static String row(ArgSpec argument) {
        String written = argument instanceof OptionSpec option
                ? String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "")
                : argument.paramLabel();
        return "| `" + written + "` | "
                + String.join(" ", argument.description()).replace("~", "\\~") + " |\n";
    }
}
