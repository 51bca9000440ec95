package io.podledger.cli.option;

import io.podledger.cli.render.Format;
import picocli.CommandLine.Option;

public final class OutputOptions {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "${COMPLETION-CANDIDATES}. Default: table")
    public Format format = Format.TABLE;
}
