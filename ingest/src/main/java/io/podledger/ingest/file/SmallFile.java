package io.podledger.ingest.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.model.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A file that is read whole: settings, tokens, certificates. */
public final class SmallFile {
    private static final int MOST_BYTES = 8 << 20;

    private SmallFile() {}

    /** In UTF-8, or in UTF-16 with a byte-order mark. Throws a Failure. */
    public static String read(Path file) {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = input.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw Failure.badInput(file + " is beyond the limit of " + (MOST_BYTES >> 20) + " MiB");
            }
            return new String(bytes, bytes.length > 1 && (bytes[0] & 0xfe) == 0xfe ? StandardCharsets.UTF_16 : UTF_8)
                    .replace("\uFEFF", "");
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + ": "
                    + (e instanceof NoSuchFileException
                            ? "no such file"
                            : e instanceof AccessDeniedException ? "permission denied" : Failure.rootMessage(e)));
        }
    }
}
