package io.podledger.cli.option;

import io.podledger.audit.archive.EventLog;

/** Shows how far a long read has come, on a terminal only. */
public final class ProgressLine implements EventLog.Progress, AutoCloseable {
    private final Console console;
    private final String doing;
    private int shown = -1;

    public ProgressLine(Console console, String doing) {
        this.console = console;
        this.doing = doing;
    }

    @Override
    public void reached(double fraction) {
        int percent = (int) (100 * fraction);
        if (console.terminal() && percent > shown) {
            shown = percent;
            console.err().format("\r%s: %d%%", doing, percent).flush();
        }
    }

    @Override
    public void close() {
        if (shown >= 0) {
            console.err().format("\r%s\r", " ".repeat(doing.length() + 6)).flush();
        }
    }
}
