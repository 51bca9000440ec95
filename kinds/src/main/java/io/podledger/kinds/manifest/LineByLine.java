package io.podledger.kinds.manifest;

import java.io.IOException;
import java.io.InputStream;

/** Gives at most a line for each read, so that the line is known when a decoder further up refuses its bytes. */
final class LineByLine extends InputStream {
    private final InputStream source;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;
    private int line;
    private boolean atLineStart = true;

    LineByLine(InputStream source) {
        this.source = source;
    }

    int line() {
        return line;
    }

    void skipTheRestOfTheLine() throws IOException {
        var skipped = new byte[buffer.length];
        for (int count = 0; !atLineStart && count >= 0; ) {
            count = read(skipped, 0, skipped.length);
        }
    }

    @Override
    public int read() throws IOException {
        var one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, source.read(buffer));
        }
        int count = 0;
        for (boolean ended = false; !ended && count < length && position < limit; count++) {
            line += atLineStart ? 1 : 0;
            target[offset + count] = buffer[position];
            atLineStart = buffer[position++] == '\n';
            ended = atLineStart;
        }
        return limit == 0 ? -1 : count;
    }
}
