package io.podledger.aggregate.store.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Bytes being written. Numbers take seven bits a byte, so small ones are short. */
final class Output {
    private static final int LONGEST_NUMBER = 10;

    private byte[] bytes = new byte[512];
    private int size;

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
        if (hasUnpairedSurrogate(text)) {
            unsigned(2L * Words.UTF_16 + 1);
            unsigned(text.length());
            text.chars().forEach(this::unsigned);
            return;
        }
        byte[] utf8 = text.getBytes(UTF_8);
        unsigned(2L * utf8.length);
        makeRoom(utf8.length);
        ByteBuffer.wrap(bytes).put(size, utf8);
        size += utf8.length;
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    /** JSON can escape one, and UTF-8 has no form for it. */
    private static boolean hasUnpairedSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return !UTF_8.newEncoder().canEncode(text);
            }
        }
        return false;
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + more));
        }
    }
}
