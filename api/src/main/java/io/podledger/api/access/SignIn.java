package io.podledger.api.access;

import io.podledger.aggregate.query.Grant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cluster's own users. Each method throws a Failure where the cluster says no, or cannot be asked. */
public interface SignIn {

    /** Empty for a token that the cluster does not know. */
    Optional<User> userOf(String token);

    /** With which this instance calls the others, if it has one. */
    Optional<String> ownToken();

    interface User {

        /** With a namespace, only that is looked into. */
        Grant reading(@Nullable String namespace);

        Caller reserving(String namespace);

        /** Of the metrics; empty for a user who may not scrape them. */
        Optional<Grant> scraping();

        /** Asks about those namespaces now, whatever was remembered of them. */
        void reconsider(Set<String> namespaces);
    }
}
