package io.podledger.e2e.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.e2e.support.Product;
import io.podledger.e2e.support.Shell;
import io.podledger.model.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Stands for Temurin's image, which there may be no registry to pull from: busybox, and a copy of the tests' own JDK. */
final class JavaImage {
    static final String JAVA_HOME = "/opt/java/openjdk";
    static final String PATH = JAVA_HOME + "/bin:/usr/bin:/bin";

    private static final String MODULES = "java.se,jdk.charsets,jdk.crypto.ec,jdk.httpserver,jdk.incubator.vector,"
            + "jdk.management,jdk.naming.dns,jdk.net,jdk.security.auth,jdk.unsupported,jdk.zipfs";

    private final Node node;
    private final Path root;

    JavaImage(Node node) throws IOException {
        this.node = node;
        root = Files.createTempDirectory(node.directory(), "root");
        run("chmod 755 . && mkdir -m 1777 tmp");
        run(
                "\"$1\" --add-modules $2 --no-header-files --no-man-pages --output .$3",
                Product.tool("jlink"),
                MODULES,
                JAVA_HOME);
        addLibrariesOf(root + JAVA_HOME);
        // The native libraries in jars are linked with an older glibc, of which these were parts.
        run("""
            for libc in $(find . -name libc.so.6); do
              for part in libpthread.so.0 librt.so.1 libdl.so.2; do cp -L --parents "$(dirname "${libc#.}")/$part" .; done
            done
            """);
    }

    /** A shell script, in the image's root. */
    void run(String script, String... arguments) {
        Shell.run(
                        "",
                        Stream.concat(
                                        Stream.of("sh", "-ec", "umask 022; cd \"$0\"; " + script, root.toString()),
                                        Stream.of(arguments))
                                .toList())
                .output();
    }

    /** Those of this machine that a program, or the programs in a folder, are linked with. */
    void addLibrariesOf(String programs) {
        run("""
            find "$1" -type f \\( -name '*.so' -o -perm -u+x \\) -exec ldd {} + 2>/dev/null | grep -v "$PWD" |
              grep -o '/[^ ]* (0x' | cut -d' ' -f1 | sort -u | xargs cp -L --parents -t .
            """, programs);
    }

    /** The config is an OCI image's. */
    void load(String name, Map<String, Object> config) {
        node.addImage(name, root, new String(Json.write(config), UTF_8));
        Shell.run("", List.of("rm", "-r", root.toString())).output();
    }
}
