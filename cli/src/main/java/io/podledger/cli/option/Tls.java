package io.podledger.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.podledger.ingest.file.SmallFile;
import io.podledger.model.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** TLS from PEM files. */
public final class Tls {
    private Tls() {}

    /** A server's, which follows its files when they are renewed. */
    public static Supplier<SSLContext> serving(Path certificate, Path key) {
        return new Reloading<>(List.of(certificate, key), pem -> {
            for (String algorithm : List.of("RSA", "EC")) {
                try {
                    KeyManager[] keys = SSLUtils.keyManagers(
                            bytes(pem.get(0)), bytes(pem.get(1)), algorithm, "changeit", null, "changeit");
                    if (belongTogether((X509KeyManager) keys[0], algorithm)) {
                        return context(keys, null);
                    }
                } catch (GeneralSecurityException | IOException | RuntimeException e) {
                    // It may be of the other algorithm. The message could quote the key.
                }
            }
            throw Failure.badInput(
                    certificate + " and " + key + " are not a PEM certificate and its unencrypted RSA or EC key");
        });
    }

    /** A client's, which trusts those authorities alone. */
    public static SSLContext trusting(Path authorities) {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (var certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(bytes(SmallFile.read(authorities)))) {
                store.setCertificateEntry("authority-" + store.size(), certificate);
            }
            if (store.size() > 0) {
                var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                factory.init(store);
                return context(null, factory.getTrustManagers());
            }
        } catch (GeneralSecurityException | IOException e) {
            // Said below.
        }
        throw Failure.badInput(authorities + " has no PEM certificate");
    }

    // A renewal writes one file and then the other, and the pair in between would fail every handshake.
    private static boolean belongTogether(X509KeyManager keys, String algorithm) throws GeneralSecurityException {
        String alias = keys.chooseServerAlias(algorithm, null, null);
        if (alias == null) {
            return false;
        }
        var signature = Signature.getInstance(algorithm.equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
        signature.initSign(keys.getPrivateKey(alias));
        byte[] signed = signature.sign();
        signature.initVerify(keys.getCertificateChain(alias)[0].getPublicKey());
        return signature.verify(signed);
    }

    private static SSLContext context(KeyManager @Nullable [] keys, TrustManager @Nullable [] trust)
            throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, trust, null);
        return context;
    }

    private static InputStream bytes(String pem) {
        return new ByteArrayInputStream(pem.getBytes(UTF_8));
    }
}
