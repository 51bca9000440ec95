package io.podledger.api.access;

import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.podledger.aggregate.query.Grant;
import io.podledger.model.Failure;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Decides what a request may see. */
public sealed interface Access permits Access.Anyone, Access.ThisMachine, Access.ByToken, ByKubernetes {
    /** Throws HttpResponseException for a request that may see nothing. */
    Grant grantOf(Context request);

    /** For a request that changes something. Throws as {@link #grantOf} does. */
    default Caller callerOf(Context request) {
        // With no token to lack, a web page could otherwise post to this machine.
        if (request.header("Origin") != null) {
            throw new Failure(Failure.Cause.DENIED, "a web page may reserve only with a token");
        }
        return new Caller(
                grantOf(request), this instanceof ThisMachine ? EnumSet.allOf(Right.class) : Set.of(), "local");
    }

    /** Of the metrics: those of some namespaces, and perhaps the process's own. */
    record Scrape(Grant grant, boolean ofTheProcess) {
        Scrape(Grant grant) {
            this(grant, grant.isUnconfined());
        }
    }

    /** Throws as {@link #grantOf} does. */
    default Scrape scraperOf(Context request) {
        return new Scrape(grantOf(request));
    }

    /** Makes sure that the next grant has each of those namespaces that the caller may see by now. */
    default void reconsider(Context request, Set<String> namespaces) {}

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

    record ByToken(Supplier<Tokens> tokens, Runnable reload) implements Access {

        @Override
        public Grant grantOf(Context request) {
            Caller caller = callerOf(request);
            if (!caller.mayRead()) {
                throw new Failure(
                        Failure.Cause.DENIED,
                        "this token is only for "
                                + (caller.rights().contains(Right.ADMIT) ? "the webhook" : "/metrics"));
            }
            return caller.grant();
        }

        @Override
        public Scrape scraperOf(Context request) {
            Caller caller = callerOf(request);
            return new Scrape(caller.rights().contains(Right.METRICS) ? caller.grant() : grantOf(request));
        }

        @Override
        public void reconsider(Context request, Set<String> namespaces) {
            reload.run();
        }

        @Override
        public Caller callerOf(Context request) {
            return find(request).orElseThrow(Bearer::refusal);
        }

        /** Few clusters let their API server be given a header to send, so the webhook's path may end in the token. */
        Optional<Caller> find(Context request) {
            String inPath = request.pathParamMap().get("token");
            if (inPath == null) {
                return Bearer.of(request).flatMap(token -> tokens.get().callerOf(token));
            }
            Optional<Caller> caller = tokens.get().callerOf(inPath);
            if (caller.filter(found -> found.rights().contains(Right.RESERVE)).isPresent()) {
                throw new Failure(
                        Failure.Cause.DENIED,
                        "a webhook's path is no secret, so a token that is in it may not have +reserve");
            }
            return caller;
        }

        @Override
        public Optional<String> credentials() {
            return Optional.of(Bearer.header(tokens.get().forPeers()));
        }
    }
}
