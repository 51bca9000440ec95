package io.podledger.aggregate.store.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.IntStream;

/** Reads what {@link ByteWriter} wrote. */
final class ByteReader {
    private final byte[] bytes;
    private int position;

    ByteReader(byte[] bytes) {
        this.bytes = bytes;
    }

    long unsigned() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    int count() {
        return Math.toIntExact(unsigned());
    }

    long signed() {
        long folded = unsigned();
        return (folded >>> 1) ^ -(folded & 1);
    }

    String text() {
        int head = count();
        if (head == 2 * Words.UTF_16 + 1) {
            var text = new StringBuilder();
            IntStream.range(0, count()).forEach(i -> text.append((char) unsigned()));
            return text.toString();
        } else if (head % 2 == 1) {
            return Words.at(head / 2);
        }
        position += head / 2;
        return new String(bytes, position - head / 2, head / 2, UTF_8);
    }
}
