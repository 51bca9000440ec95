package io.podledger.ingest.file;

import io.podledger.kinds.declared.KindsFile;
import io.podledger.kinds.manifest.Manifests;
import io.podledger.kinds.manifest.SettingsFile;
import io.podledger.kinds.manifest.SubmittedManifests;
import io.podledger.kinds.reader.Messages;
import io.podledger.model.Failure;
import io.podledger.model.event.KindDeclaration;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A file of manifests, or standard input for {@code -}. */
public record ManifestFile(String path, InputStream standardInput, List<KindDeclaration> declared) {

    /** Throws a Failure if there is nothing to read at the path. */
    public ManifestFile {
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

    void read(Messages messages, Consumer<Manifests.Entry> each, Manifests.BadObjects bad) {
        open((input, name) -> new Manifests(name, "default", declared, each)
                .keeping(messages)
                .givingBadObjectsTo(bad)
                .read(input));
    }

    public void readInto(SubmittedManifests submitted) {
        String defaultNamespace = submitted.defaultNamespace();
        open((input, name) -> new Manifests(name, defaultNamespace, declared, submitted::add)
                .givingOtherKindsTo(submitted::addOther)
                .read(input));
    }

    /** For a file that declares kinds. */
    public List<KindDeclaration> readKinds() {
        var kinds = new ArrayList<KindDeclaration>();
        open((input, name) -> kinds.addAll(SettingsFile.read(input, name, "kinds", KindsFile::read)));
        return List.copyOf(kinds);
    }

    private void open(BiConsumer<InputStream, String> read) {
        // Files.newInputStream cannot tell how much of a pipe is ready, and fails when asked.
        try (InputStream input = path.equals("-") ? standardInput : new FileInputStream(path)) {
            read.accept(input, path.equals("-") ? "standard input" : path);
        } catch (IOException e) {
            throw Failure.badInput(path + ": " + Failure.rootMessage(e));
        }
    }
}
