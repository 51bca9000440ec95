package io.podledger.cli.option;

import io.podledger.api.table.Text;
import java.io.InputStream;
import java.io.PrintWriter;
import java.time.InstantSource;
import java.util.Map;

/** All that a command knows of the world outside. Results go to {@code out}, and all else to {@code err}. */
public record Console(
        Map<String, String> environment,
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        InstantSource clock,
        boolean terminal) {

    public void note(String line) {
        err.println("podledger: " + Text.printable(Secrets.masked(line)));
    }
}
