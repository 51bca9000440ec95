package io.podledger.cli.option;

import io.podledger.ingest.file.ManifestFile;
import io.podledger.model.Failure;
import io.podledger.model.event.KindDeclaration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The kinds that a user declares. */
public final class KindsOption {
    @Option(names = "--kinds", paramLabel = "FILE", description = "Declares kinds of operators that are not built in.")
    private @Nullable String file;

    private @Nullable List<KindDeclaration> declared;

    /** Throws a Failure for a mistake in the file. */
    public List<KindDeclaration> declared(Console console) {
        if (declared == null) {
            declared = file == null ? List.of() : new ManifestFile(file, console.in(), List.of()).readKinds();
        }
        return declared;
    }

    public List<ManifestFile> inputs(Console console, List<String> paths) {
        if ("-".equals(file) && paths.contains("-")) {
            throw Failure.badInput("only one of --kinds and the manifests can be standard input");
        }
        return paths.stream()
                .map(path -> new ManifestFile(path, console.in(), declared(console)))
                .toList();
    }
}
