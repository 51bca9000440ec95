package io.podledger.api.access;

import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.query.Grant;
import io.podledger.api.access.internal.Caller;
import io.podledger.api.access.internal.Right;
import io.podledger.model.Failure;
import io.podledger.model.internal.Internal;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Decides what a request may see. */
public sealed interface Access {
    /** Throws HttpResponseException for a request that may see nothing. */
    Grant grantOf(Context request);

    /** For a request that changes something. Throws as {@link #grantOf} does. */
    @Internal
    default Caller callerOf(Context request) {
        // With no token to lack, a web page could otherwise post to this machine.
        if (request.header("Origin") != null) {
            throw new Failure(Failure.Cause.DENIED, "a web page may reserve only with a token");
        }
        return new Caller(
                grantOf(request), this instanceof ThisMachine ? EnumSet.allOf(Right.class) : Set.of(), "local");
    }

    /** The Authorization header for a call of our own to another instance. */
    default Optional<String> credentials() {
        return Optional.empty();
    }

    /** Whoever can reach the port. */
    record Anyone() implements Access {
        @Override
        public Grant grantOf(Context request) {
            return Grant.ALL;
        }
    }

    /** Programs on this machine. A web page can reach loopback through a name of its own, and then sends that name. */
    record ThisMachine() implements Access {
        private static final Pattern LOOPBACK =
                Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

        @Override
        public Grant grantOf(Context request) {
            String host = request.host();
            if (host != null && !LOOPBACK.matcher(host).matches()) {
                throw new HttpResponseException(
                        HttpStatus.FORBIDDEN.getCode(),
                        "this server answers only as localhost or 127.0.0.1; behind a proxy, give it --token-file or --no-auth");
            }
            return Grant.ALL;
        }
    }

    record ByToken(Supplier<Tokens> tokens) implements Access {
        private static final String SCHEME = "Bearer ";

        @Override
        public Grant grantOf(Context request) {
            Caller caller = callerOf(request);
            if (caller.rights().contains(Right.ADMIT)) {
                throw new Failure(Failure.Cause.DENIED, "this token is only for the webhook");
            }
            return caller.grant();
        }

        /** Few clusters let their API server be given a header to send, so the webhook's path may end in the token. */
        @Override
        @Internal
        public Caller callerOf(Context request) {
            return Optional.ofNullable(request.pathParamMap().get("token"))
                    .or(() -> Optional.ofNullable(request.header("Authorization"))
                            .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                            .map(header -> header.substring(SCHEME.length()).strip()))
                    .flatMap(token -> tokens.get().callerOf(token))
                    .orElseThrow(() -> new HttpResponseException(
                            HttpStatus.UNAUTHORIZED.getCode(),
                            "a valid token is needed: set PODLEDGER_TOKEN, or send Authorization: Bearer"));
        }

        @Override
        public Optional<String> credentials() {
            return Optional.of(SCHEME + tokens.get().forPeers());
        }
    }
}
