package io.podledger.ingest.kube;

import java.security.SecureRandom;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/** TLS as a kubeconfig's {@code tls-server-name} has it: that name is asked for, and the certificate must have it. */
final class ServerNameContext extends SSLContextSpi {
    private final SSLContext usual;
    private final String name;

    private ServerNameContext(SSLContext usual, String name) {
        this.usual = usual;
        this.name = name;
    }

    static SSLContext of(SSLContext usual, String name) {
        return new SSLContext(new ServerNameContext(usual, name), usual.getProvider(), usual.getProtocol()) {};
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(String host, int port) {
        SSLEngine engine = usual.createSSLEngine(name, port);
        engine.setUseClientMode(true);
        return new ServerNameEngine(engine);
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
        return engineCreateSSLEngine(name, -1);
    }

    @Override
    protected SSLParameters engineGetDefaultSSLParameters() {
        return usual.getDefaultSSLParameters();
    }

    @Override
    protected SSLParameters engineGetSupportedSSLParameters() {
        return usual.getSupportedSSLParameters();
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
        return usual.getClientSessionContext();
    }

    @Override
    protected SSLSessionContext engineGetServerSessionContext() {
        return usual.getServerSessionContext();
    }

    @Override
    protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
        throw new UnsupportedOperationException("it is made ready");
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
        throw new UnsupportedOperationException("the HTTP client takes engines");
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
        throw new UnsupportedOperationException("it is for a client");
    }
}
