package io.podledger.api.access;

import java.nio.channels.ServerSocketChannel;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A port that has been bound, and how it is to be served.
 *
 * @param tls absent for plain HTTP
 * @param staysOnThisMachine it takes a cluster's tokens, and nothing encrypts them
 */
public record Endpoint(
        ServerSocketChannel socket, Access access, @Nullable Supplier<SSLContext> tls, boolean staysOnThisMachine) {
    public int port() {
        return socket.socket().getLocalPort();
    }

    public String scheme() {
        return tls == null ? "http" : "https";
    }
}
