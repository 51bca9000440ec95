package io.podledger.cli.option;

import io.podledger.model.Failure;
import picocli.CommandLine.Option;

public final class TopOption {
    @Option(names = "--top", paramLabel = "N", description = "Only the first rows of a table. Totals are still of all.")
    private int rows = Integer.MAX_VALUE;

    public int rows() {
        if (rows < 1) {
            throw Failure.badInput("--top must be at least 1");
        }
        return rows;
    }
}
