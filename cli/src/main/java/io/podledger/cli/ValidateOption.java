package io.podledger.cli;

import picocli.CommandLine.Option;

final class ValidateOption {
    @Option(
            names = "--validate",
            arity = "1",
            paramLabel = "BOOL",
            description = "With false, a field that seems misspelt or misplaced is passed over. Default: true")
    boolean strict = true;
}
