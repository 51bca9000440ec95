package io.podledger.cli.audit;

import io.podledger.api.route.Question;
import io.podledger.audit.replay.AuditWindow;
import io.podledger.cli.option.Console;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The part of the past that a command is for. */
final class WindowOptions {
    @Option(names = "--since", paramLabel = "TIME", description = "Only the past from this time on.")
    private @Nullable String since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "Only the past before this time, and not the present.")
    private @Nullable String until;

    @Option(names = "--zone", paramLabel = "ZONE", description = "The zone of times with no offset. Default: UTC")
    private @Nullable String zone;

    AuditWindow window(Console console) {
        return of(new Question(Question.parameters("since", since, "until", until, "zone", zone)), console);
    }

    static AuditWindow of(Question question, Console console) {
        Instant now = console.clock().instant();
        return new AuditWindow(question.time("since", now), question.time("until", now));
    }
}
