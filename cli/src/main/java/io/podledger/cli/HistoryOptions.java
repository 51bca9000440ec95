package io.podledger.cli;

import io.podledger.aggregate.ledger.Keeping;
import io.podledger.model.Failure;
import picocli.CommandLine.Option;

final class HistoryOptions {
    @Option(
            names = "--history-days",
            paramLabel = "N",
            description = "How long the stores keep the past. Default: " + Keeping.DEFAULT_DAYS)
    private int days = Keeping.DEFAULT_DAYS;

    Keeping keeping() {
        if (days < 1 || days > 36_500) {
            throw Failure.badInput("--history-days must be from 1 to 36500");
        }
        return Keeping.forDays(days);
    }
}
