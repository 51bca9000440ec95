package io.podledger.ingest.file;

import io.podledger.model.Failure;
import io.podledger.model.read.Manifests;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** A file of manifests, or standard input for {@code -}. */
public record Input(String path, InputStream standardInput) {
    /** Throws a Failure if there is nothing to read at the path. */
    public Input {
        if (!path.equals("-")) {
            if (Files.isDirectory(Path.of(path))) {
                throw Failure.badInput(path + " is a directory: name the files in it");
            } else if (!Files.isReadable(Path.of(path))) {
                throw Failure.badInput(path + (Files.exists(Path.of(path)) ? ": permission denied" : ": no such file"));
            }
        }
    }

    /** A pipe may never end, and can be read only once. */
    boolean isPipe() {
        return path.equals("-") || !Files.isRegularFile(Path.of(path));
    }

    public void read(String defaultNamespace, Consumer<Manifests.Entry> each) {
        // Files.newInputStream cannot tell how much of a pipe is ready, and fails when asked.
        try (InputStream input = path.equals("-") ? standardInput : new FileInputStream(path)) {
            Manifests.read(input, path.equals("-") ? "standard input" : path, defaultNamespace, each);
        } catch (IOException e) {
            throw Failure.badInput(path + ": " + Failure.rootMessage(e));
        }
    }
}
