package io.podledger.aggregate.store.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Bytes being written. Numbers take seven bits a byte, so small ones are short. */
final class ByteWriter {
    private static final int LONGEST_NUMBER = 10;

    private static final int USUAL_BYTES = 16 << 10;

    private byte[] bytes = new byte[USUAL_BYTES];
    private int size;

    /** For the next value. It keeps its room, unless one was unusually large. */
    ByteWriter emptied() {
        bytes = bytes.length > USUAL_BYTES ? new byte[USUAL_BYTES] : bytes;
        size = 0;
        return this;
    }

    void unsigned(long value) {
        makeRoom(LONGEST_NUMBER);
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
    }

    void signed(long value) {
        unsigned((value << 1) ^ (value >> 63));
    }

    /** An odd number names a word; an even one is twice the length of the UTF-8 that follows. */
    void text(String text) {
        int place = Words.placeOf(text);
        if (place >= 0) {
            unsigned(2L * place + 1);
            return;
        }
        if (!ascii(text)) {
            beyondAscii(text);
        }
    }

    void raw(byte[] from, int start) {
        makeRoom(from.length - start);
        ByteBuffer.wrap(bytes).put(size, from, start, from.length - start);
        size += from.length - start;
    }

    /** Returns false, having written nothing, for any other text. */
    private boolean ascii(String text) {
        int start = size;
        unsigned(2L * text.length());
        makeRoom(text.length());
        int all = 0;
        for (int i = 0; i < text.length(); i++) {
            all |= text.charAt(i);
            bytes[size + i] = (byte) text.charAt(i);
        }
        size = all < 0x80 ? size + text.length() : start;
        return all < 0x80;
    }

    private void beyondAscii(String text) {
        if (UTF_8.newEncoder().canEncode(text)) {
            byte[] utf8 = text.getBytes(UTF_8);
            unsigned(2L * utf8.length);
            raw(utf8, 0);
        } else {
            // JSON can escape an unpaired surrogate, and UTF-8 has no form for one.
            unsigned(2L * Words.UTF_16 + 1);
            unsigned(text.length());
            text.chars().forEach(this::unsigned);
        }
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more));
        }
    }
}
