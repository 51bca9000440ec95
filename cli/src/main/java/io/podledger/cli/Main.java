package io.podledger.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Clock;

/** The only place that reads the environment or picks a clock. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        var console = new Console(
                System.getenv(),
                System.in,
                new PrintWriter(
                        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8))),
                new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                Clock.systemUTC(),
                Boolean.getBoolean("podledger.terminal"));
        System.exit(Podledger.run(console, arguments));
    }
}
