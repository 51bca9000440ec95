package io.podledger.cli.option;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** A host and a port, as given on the command line. */
public record Address(String host, int port) {
    public static final String LOOPBACK = "127.0.0.1";

    private static final Pattern SYNTAX = Pattern.compile("(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]*)):(\\d{1,5})");

    /** With no host, it is loopback. */
    public static Address parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
            throw new TypeConversionException("expected HOST:PORT, not '" + text + "'");
        }
        String host = parts.group(1) == null ? parts.group(2) : parts.group(1);
        return new Address(host.isEmpty() ? LOOPBACK : host, Integer.parseInt(parts.group(3)));
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
