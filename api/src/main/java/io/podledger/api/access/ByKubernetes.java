package io.podledger.api.access;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.podledger.aggregate.query.Grant;
import io.podledger.model.Failure;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cluster says who a caller is and what they may see. A token that is in the file is never shown to it. */
public record ByKubernetes(SignIn cluster, Access.@Nullable ByToken file) implements Access {

    @Override
    public Grant grantOf(Context request) {
        return fileWith(request)
                .map(listed -> listed.grantOf(request))
                .orElseGet(() -> userOf(request).reading(namespaceOf(request)));
    }

    @Override
    public Scrape scraperOf(Context request) {
        return fileWith(request).map(listed -> listed.scraperOf(request)).orElseGet(() -> {
            SignIn.User user = userOf(request);
            return user.scraping()
                    .map(grant -> new Scrape(grant, true))
                    .orElseGet(() -> new Scrape(user.reading(null)));
        });
    }

    @Override
    public void reconsider(Context request, Set<String> namespaces) {
        fileWith(request)
                .ifPresentOrElse(
                        listed -> listed.reconsider(request, namespaces),
                        () -> userOf(request).reconsider(namespaces));
    }

    @Override
    public Caller callerOf(Context request) {
        return fileWith(request).map(listed -> listed.callerOf(request)).orElseGet(() -> {
            SignIn.User user = userOf(request);
            // A proxy adds the token to whatever a browser sends, also from another site's page.
            if (request.header("Origin") != null || !request.pathParamMap().containsKey("ns")) {
                throw new Failure(Failure.Cause.DENIED, "this needs a token from --token-file");
            }
            return user.reserving(requireNonNull(namespaceOf(request)));
        });
    }

    @Override
    public Optional<String> credentials() {
        return file == null ? cluster.ownToken().map(Bearer::header) : file.credentials();
    }

    private Optional<ByToken> fileWith(Context request) {
        return Optional.ofNullable(file).filter(listed -> listed.find(request).isPresent());
    }

    private SignIn.User userOf(Context request) {
        return Bearer.of(request).flatMap(cluster::userOf).orElseThrow(Bearer::refusal);
    }

    private static @Nullable String namespaceOf(Context request) {
        String inPath = request.pathParamMap().get("ns");
        return inPath == null ? request.queryParam("namespace") : inPath;
    }
}
