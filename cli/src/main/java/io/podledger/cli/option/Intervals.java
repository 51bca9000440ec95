package io.podledger.cli.option;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads how often something is to happen. */
public final class Intervals {
    private static final Pattern SYNTAX = Pattern.compile("([1-9]\\d{0,4})([smh])");

    private Intervals() {}

    public static Duration parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new TypeConversionException("expected a time such as 30s or 2m, not '" + text + "'");
        }
        return Duration.parse("PT" + parts.group());
    }
}
