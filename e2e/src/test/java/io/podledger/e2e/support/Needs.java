package io.podledger.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A test that lacks a program fails, and says so. Only what cannot be installed is a reason to skip one. */
public final class Needs {
    private Needs() {}

    /** The first of the commands that succeeds with that argument. */
    public static String program(String argument, String... commands) {
        Optional<String> found = Stream.of(commands)
                .filter(command -> Shell.run("", List.of("sh", "-c", command + " '" + argument + "'"))
                                .exit()
                        == 0)
                .findFirst();
        that(found.isPresent(), "`" + commands[0] + " " + argument + "` fails: e2e/run installs it");
        return found.orElseThrow();
    }

    /** The path of the first of those programs that is installed. */
    public static String onPath(String... names) {
        String found = Shell.run("", List.of("sh", "-c", "command -v " + String.join(" || command -v ", names)))
                .out()
                .strip();
        that(!found.isEmpty(), "there is no " + names[0] + ": e2e/run installs it");
        return found;
    }

    public static void that(boolean installed, String otherwise) {
        assertThat(installed).withFailMessage(otherwise).isTrue();
    }

    /** For what the machine itself must allow, such as being root. */
    public static void ofTheMachine(boolean allowed, String otherwise) {
        if (!allowed) {
            System.err.println("SKIPPED: " + otherwise);
            Assumptions.abort(otherwise);
        }
    }
}
