package io.podledger.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Clock;

/** The only place that reads the environment or picks a clock. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        var out = new FileOutputStream(FileDescriptor.out);
        var console = new Console(
                System.getenv(),
                System.in,
                new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, UTF_8))),
                new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                Clock.systemUTC(),
                Boolean.getBoolean("podledger.terminal"));
        int exit = Podledger.run(console, arguments);
        // A reader that closes its pipe has all that it wants; a file that cannot be written has lost the result.
        if (console.out().checkError() && isFile(out)) {
            console.note("cannot write all of the result to standard output: is the disk full?");
            exit = Exit.CANNOT_TELL;
        }
        System.exit(exit);
    }

    private static boolean isFile(FileOutputStream out) {
        try {
            return out.getChannel().position() >= 0;
        } catch (IOException hasNoPosition) {
            return false;
        }
    }
}
