package io.podledger.api.table;

import java.util.regex.Pattern;

/** Keeps other people's text from acting on the program that shows it. */
public final class Text {
    private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@]|[\t\r]");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

    private Text() {}

    /** Without the control characters that would move a terminal's cursor, or reverse its text. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ");
    }

    /** A spreadsheet runs a cell that starts like a formula, but not one that starts with an apostrophe. */
    static String cell(String text) {
        return FORMULA.matcher(text).lookingAt() && !NUMBER.matcher(text).matches() ? "'" + text : text;
    }
}
