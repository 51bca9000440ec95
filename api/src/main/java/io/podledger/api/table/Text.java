package io.podledger.api.table;

/** Keeps other people's text from acting on the program that shows it. */
public final class Text {
    private Text() {}

    /** Without the control characters that would move a terminal's cursor, or reverse its text. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ");
    }

    /** A spreadsheet runs a cell that starts like a formula, but not one that starts with an apostrophe. */
    static String cell(String text) {
        return text.matches("(?s)\\s*[=+\\-@].*|[\t\r].*") && !text.matches("-?\\d+(\\.\\d+)?") ? "'" + text : text;
    }
}
