package io.podledger.e2e.support;

import java.nio.file.Path;
import java.util.List;

/** One for 127.0.0.1, as a TLS Secret has it. */
public final class Certificate {
    private Certificate() {}

    /** Writes tls.crt, tls.key and ca.crt. */
    public static Path in(Path folder) {
        Shell.run(
                        "",
                        List.of(
                                "sh",
                                "-c",
                                "cd " + folder
                                        + " && openssl req -x509 -newkey rsa:2048 -nodes -keyout tls.key -out tls.crt -subj /CN=test -addext subjectAltName=IP:127.0.0.1 && cp tls.crt ca.crt"))
                .output();
        return folder;
    }
}
