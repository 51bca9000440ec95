package io.podledger.api.table;

import java.io.PrintWriter;
import java.io.Writer;

/** A writer on which tables keep to a terminal's width. */
public final class Screen extends PrintWriter {
    static final int WIDTH = 100;

    private boolean shortened;

    public Screen(Writer out) {
        super(out);
    }

    /** Whether a table has lost a column, or a cell its end. */
    public boolean hasShortened() {
        return shortened;
    }

    void noteShortened() {
        shortened = true;
    }
}
