package io.podledger.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A test that lacks a program is skipped with the reason, except in CI, where it fails. */
public final class Needs {
    private Needs() {}

    /** The first of the commands that succeeds with that argument. */
    public static String program(String argument, String... commands) {
        Optional<String> found = Stream.of(commands)
                .filter(command -> Shell.run("", List.of("sh", "-c", command + " '" + argument + "'"))
                                .exit()
                        == 0)
                .findFirst();
        that(found.isPresent(), "`" + commands[0] + " " + argument + "` fails: docs/testing.md says what to install");
        return found.orElseThrow();
    }

    /** The path of the first of those programs that is installed. */
    public static String onPath(String... names) {
        String found = Shell.run("", List.of("sh", "-c", "command -v " + String.join(" || command -v ", names)))
                .out()
                .strip();
        that(!found.isEmpty(), "there is no " + names[0] + ": docs/testing.md says what to install");
        return found;
    }

    public static void that(boolean present, String otherwise) {
        if (!present) {
            assertThat(System.getenv("CI")).as(otherwise).isNull();
            System.err.println("SKIPPED: " + otherwise);
            Assumptions.abort(otherwise);
        }
    }
}
