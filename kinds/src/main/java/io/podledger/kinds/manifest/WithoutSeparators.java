package io.podledger.kinds.manifest;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;

/** Makes a comment of each line of dashes between JSON documents, which kubectl takes as YAML. No line of JSON begins with two. */
final class WithoutSeparators extends FilterReader {
    private char last = '\n';

    WithoutSeparators(BufferedReader text) {
        super(text);
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        int count = in.read(target, offset, length);
        int end = offset + count;
        for (int i = offset; i < end; last = target[i++]) {
            if (last == '\n' && target[i] == '-' && (i + 1 < end ? target[i + 1] : peek()) == '-') {
                target[i] = '#';
            }
        }
        return count;
    }

    private int peek() throws IOException {
        in.mark(1);
        int next = in.read();
        in.reset();
        return next;
    }
}
