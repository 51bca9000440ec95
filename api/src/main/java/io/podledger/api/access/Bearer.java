package io.podledger.api.access;

import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.util.Optional;

/** A token in the Authorization header. */
final class Bearer {

    private static final String SCHEME = "Bearer ";

    private Bearer() {}

    static Optional<String> of(Context request) {
        return Optional.ofNullable(request.header("Authorization"))
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> header.substring(SCHEME.length()).strip());
    }

    static String header(String token) {
        return SCHEME + token;
    }

    static HttpResponseException refusal() {
        return new HttpResponseException(
                HttpStatus.UNAUTHORIZED.getCode(),
                "a valid token is needed: set PODLEDGER_TOKEN, or send Authorization: Bearer");
    }
}
