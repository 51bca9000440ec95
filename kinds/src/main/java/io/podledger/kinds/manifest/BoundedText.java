package io.podledger.kinds.manifest;

import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Locale;

/** The text that a parser reads. It refuses an object that grows too large, before that is in memory, and can go on after one. */
final class BoundedText extends Reader {
    /** The API server stores 1.5 MiB of an object. kubectl's indentation can make that five times as long. */
    static final int MOST_CHARACTERS = 8 << 20;

    /** The library's time for a word of YAML grows with its square. */
    static final int MOST_IN_A_YAML_LINE = 2 << 20;

    /** What is YAML or JSON, and is not taken. The message begins with its line. */
    static final class Refusal extends RuntimeException {
        Refusal(int line, String why) {
            super("line " + line + ": " + why);
        }
    }

    private Reader source;
    private final boolean json;
    private final int mostValues;
    private final char[] chunk = new char[8192];
    private int position;
    private int limit;

    private int line = 1;
    private long column;
    private boolean lineEnded;
    private int blankLines;

    private int objectLine = 1;
    private long characters;
    private int values;
    private long keptCharacters;
    private int keptValues;

    BoundedText(Reader source, boolean json, int mostValues) {
        this.source = source;
        this.json = json;
        this.mostValues = mostValues;
    }

    /** What came before has been passed on, and counts no more. */
    void beginObject() {
        objectLine = line;
        characters = keptCharacters;
        values = keptValues;
    }

    int values() {
        return values;
    }

    /** The parser keeps so much until the document ends, so it counts against each of its items that follow. */
    void keep(int moreValues, long moreCharacters) {
        keptValues += moreValues;
        keptCharacters += moreCharacters;
    }

    void beginDocument() {
        keptValues = 0;
        keptCharacters = 0;
        beginObject();
    }

    /** A key is one too. */
    void countValue() {
        if (++values > mostValues) {
            throw tooLarge(String.format(Locale.ROOT, "%,d keys and values", mostValues));
        }
    }

    /** At most a line, so that a parser reads little beyond its mistake. */
    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        if (blankLines > 0) {
            int count = Math.min(blankLines, length);
            Arrays.fill(target, offset, offset + count, '\n');
            blankLines -= count;
            return count;
        } else if (!fill()) {
            return -1;
        } else if (characters > MOST_CHARACTERS) {
            throw tooLarge((MOST_CHARACTERS >> 20) + " MiB");
        } else if (!json && column > MOST_IN_A_YAML_LINE) {
            throw new Refusal(line, "a line of YAML is beyond the limit of " + (MOST_IN_A_YAML_LINE >> 20) + " MiB");
        }
        int start = position;
        int count = advance(length);
        CharBuffer.wrap(chunk, start, count).get(target, offset, count);
        characters += count;
        return count;
    }

    /**
     * Goes to the next line that begins a document, which may be the one that the parser stumbled on. A new parser first gets a
     * blank line for each that came before, so that it counts as the file does. False at the end of the input.
     */
    boolean skipToNextDocument() throws IOException {
        if (line > objectLine && column <= position) {
            position -= (int) column;
            column = 0;
            lineEnded = false;
        }
        while (fill()) {
            if (column == 0 && line > objectLine && beginsADocument()) {
                blankLines = line - 1;
                beginDocument();
                return true;
            }
            advance(chunk.length);
        }
        return false;
    }

    /** With the text that follows that line. */
    void goOnAfter(int brokenLine, Reader rest) {
        source = rest;
        position = 0;
        limit = 0;
        line = brokenLine;
        objectLine = brokenLine;
        lineEnded = true;
    }

    private boolean beginsADocument() {
        return json
                ? chunk[position] == '{'
                : chunk[position] == '-' && (position + 1 == limit || chunk[position + 1] == '-');
    }

    private int advance(int most) {
        int start = position;
        int end = Math.min(limit, start + most);
        while (position < end && !lineEnded) {
            lineEnded = chunk[position++] == '\n';
        }
        column += position - start;
        return position - start;
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, source.read(chunk));
        }
        if (lineEnded && limit > 0) {
            lineEnded = false;
            line++;
            column = 0;
        }
        return limit > 0;
    }

    private Refusal tooLarge(String limit) {
        return new Refusal(objectLine, "an object is beyond the limit of " + limit);
    }

    /** The input is its opener's to close. */
    @Override
    public void close() {}
}
