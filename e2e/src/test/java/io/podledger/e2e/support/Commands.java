package io.podledger.e2e.support;

import io.podledger.cli.Podledger;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Clock;
import java.util.Map;
import picocli.CommandLine;

/** The command line's own description of itself. */
public final class Commands {
    private Commands() {}

    public static Map<String, CommandLine> all() {
        var silent = new PrintWriter(Writer.nullWriter());
        return Podledger.commandLine(new io.podledger.cli.option.Console(
                        Map.of(), InputStream.nullInputStream(), silent, silent, Clock.systemUTC(), false))
                .getSubcommands();
    }
}
