package io.podledger.cli.option;

import picocli.CommandLine.Option;

public final class ValidateOption {
    @Option(
            names = "--validate",
            arity = "1",
            paramLabel = "BOOL",
            description = "With false, a field that seems misspelt or misplaced is passed over. Default: true")
    public boolean strict = true;
}
