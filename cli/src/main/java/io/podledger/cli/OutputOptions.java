package io.podledger.cli;

import io.podledger.cli.render.Format;
import picocli.CommandLine.Option;

final class OutputOptions {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "${COMPLETION-CANDIDATES}. Default: table")
    Format format = Format.TABLE;
}
