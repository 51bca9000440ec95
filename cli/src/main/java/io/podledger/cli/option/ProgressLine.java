package io.podledger.cli.option;

import io.podledger.audit.archive.EventLog;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Shows how far a long read has come: in place on a terminal, and elsewhere as a line now and then. */
public final class ProgressLine implements EventLog.Progress, AutoCloseable {
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

    private final Console console;
    private final String doing;
    private int shown = -1;
    private Instant lastLine;

    public ProgressLine(Console console, String doing) {
        this.console = console;
        this.doing = doing;
        this.lastLine = console.clock().instant();
    }

    @Override
    public void reached(double fraction) {
        int percent = (int) (100 * fraction);
        if (percent == shown) {
            return;
        }
        shown = percent;
        if (console.terminal()) {
            console.err().format("\r%s: %d%% ", doing, percent).flush();
        } else if (console.clock().instant().isAfter(lastLine.plus(BETWEEN_LINES))) {
            lastLine = console.clock().instant();
            console.note(doing.toLowerCase(Locale.ROOT) + ": " + percent + "%");
        }
    }

    @Override
    public void close() {
        if (console.terminal() && shown >= 0) {
            console.err().format("\r%s\r", " ".repeat(doing.length() + 7)).flush();
        }
    }
}
