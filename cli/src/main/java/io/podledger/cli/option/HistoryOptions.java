package io.podledger.cli.option;

import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.model.Failure;
import picocli.CommandLine.Option;

public final class HistoryOptions {
    @Option(
            names = "--history-days",
            paramLabel = "N",
            description = "How long the stores keep the past. Default: " + LedgerConfig.DEFAULT_DAYS)
    private int days = LedgerConfig.DEFAULT_DAYS;

    public LedgerConfig config() {
        if (days < 1 || days > 36_500) {
            throw Failure.badInput("--history-days must be from 1 to 36500");
        }
        return LedgerConfig.forDays(days);
    }
}
