package io.podledger.cli.service;

import static java.util.Objects.requireNonNullElse;

import io.podledger.api.access.Access;
import io.podledger.api.access.ByKubernetes;
import io.podledger.api.access.Endpoint;
import io.podledger.api.access.SignIn;
import io.podledger.api.access.Tokens;
import io.podledger.cli.option.Address;
import io.podledger.cli.option.Reloading;
import io.podledger.cli.option.Tls;
import io.podledger.model.Failure;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a service listens, and for whom. */
final class ListenOptions {

    private enum Auth {
        KUBERNETES
    }

    @Option(
            names = "--listen",
            paramLabel = "H:P",
            description =
                    "Where to serve HTTP; port 0 takes any. Default: 127.0.0.1:8080 (ingest 8081, writeback 8082), or a free port if that is taken.")
    private @Nullable Address given;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Require a token from this file, which is reloaded when it changes.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--auth",
            paramLabel = "HOW",
            description = "kubernetes: a caller's own token shows them the namespaces whose pods they may list.")
    private @Nullable Auth auth;

    @Option(names = "--no-auth", description = "Let anyone who can reach the port read everything.")
    private boolean noAuth;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Serve HTTPS with this PEM certificate chain.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The PEM key of --tls-cert.")
    private @Nullable Path key;

    @Option(
            names = "--behind-tls-proxy",
            description = "A proxy or a mesh encrypts all that reaches this port, and all calls between instances.")
    private boolean behindProxy;

    private @Nullable Reloading<Tokens> tokens;

    /** Throws a Failure. With no address given, it takes the usual port, or any free one if that is taken. */
    Endpoint bind(int usualPort, Supplier<SignIn> cluster) {
        Address address = requireNonNullElse(given, new Address(Address.LOOPBACK, usualPort));
        var socket = new InetSocketAddress(address.host(), address.port());
        if (socket.isUnresolved()) {
            throw Failure.badInput("cannot listen on " + address + ": unknown host");
        } else if ((certificate == null) != (key == null)) {
            throw Failure.badInput("--tls-cert and --tls-key go together");
        }
        boolean tokensInTheClear = auth != null && certificate == null && !behindProxy;
        if (tokensInTheClear && !socket.getAddress().isLoopbackAddress()) {
            throw Failure.badInput(
                    "with --auth kubernetes, tokens that open the cluster would reach " + address
                            + " in the clear: give --tls-cert and --tls-key, or --behind-tls-proxy if a proxy or a mesh encrypts");
        }
        Access access = access(address, socket.getAddress().isLoopbackAddress(), cluster);
        Supplier<SSLContext> tls = certificate == null || key == null ? null : Tls.serving(certificate, key);
        try {
            return new Endpoint(bind(socket), access, tls, tokensInTheClear);
        } catch (IOException e) {
            throw Failure.badInput(
                    "cannot listen on " + address + ": " + Failure.rootMessage(e) + "; choose another with --listen");
        }
    }

    Optional<String> whyTokensAreOld() {
        return Optional.ofNullable(tokens).flatMap(Reloading::trouble);
    }

    boolean hasTokenFile() {
        return tokenFile != null;
    }

    /** With the port that it got. */
    Address address(Endpoint bound) {
        return new Address(given == null ? Address.LOOPBACK : given.host(), bound.port());
    }

    private ServerSocketChannel bind(InetSocketAddress address) throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open().setOption(StandardSocketOptions.SO_REUSEADDR, true);
        try {
            return channel.bind(address, 1024);
        } catch (BindException e) {
            channel.close();
            if (given != null || address.getPort() == 0) {
                throw e;
            }
            return bind(new InetSocketAddress(address.getAddress(), 0));
        }
    }

    private Access access(Address address, boolean loopback, Supplier<SignIn> cluster) {
        Path file = tokenFile;
        if (noAuth && (file != null || auth != null)) {
            throw Failure.badInput("choose one of " + (auth == null ? "--token-file" : "--auth") + " and --no-auth");
        }
        tokens = file == null
                ? null
                : new Reloading<>(List.of(file), text -> Tokens.parse(file.toString(), text.get(0)));
        Access.ByToken listed = tokens == null ? null : new Access.ByToken(tokens, tokens::reload);
        if (auth != null) {
            return new ByKubernetes(cluster.get(), listed);
        } else if (listed != null) {
            return listed;
        } else if (noAuth) {
            return new Access.Anyone();
        } else if (!loopback) {
            throw Failure.badInput(
                    address
                            + " can be reached from other machines: give --auth kubernetes or --token-file FILE, or --no-auth to let anyone read");
        }
        return new Access.ThisMachine();
    }
}
