package io.podledger.api.access;

import io.podledger.aggregate.query.Grant;
import java.util.Optional;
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

        boolean mayScrape();
    }
}
