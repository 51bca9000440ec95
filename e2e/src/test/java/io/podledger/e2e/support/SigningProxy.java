package io.podledger.e2e.support;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;

/** As oauth2-proxy does, it adds a session's token, and sends a browser without a session to sign in. That always succeeds. */
public final class SigningProxy implements AutoCloseable {

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private volatile boolean signedIn;

    public SigningProxy(String upstream, String token) throws IOException {
        server.createContext("/sign-in", exchange -> {
            signedIn = true;
            redirect(exchange, "/books/");
        });
        server.createContext("/books/", exchange -> {
            if (!signedIn) {
                redirect(exchange, "/sign-in");
                return;
            }
            Product.Reply reply = Product.send(HttpRequest.newBuilder(URI.create(
                            upstream + exchange.getRequestURI().toString().substring("/books".length())))
                    .header("Authorization", "Bearer " + token));
            reply.headers()
                    .firstValue("Content-Type")
                    .ifPresent(type -> exchange.getResponseHeaders().add("Content-Type", type));
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/books/";
    }

    public void endSession() {
        signedIn = false;
    }

    private static void redirect(HttpExchange exchange, String path) throws IOException {
        exchange.getResponseHeaders().add("Location", path);
        exchange.sendResponseHeaders(302, -1);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
