package io.podledger.cli.option;

import static io.podledger.aggregate.query.QueryRouter.await;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podledger.aggregate.query.Grant;
import io.podledger.api.access.Caller;
import io.podledger.api.access.Right;
import io.podledger.api.access.SignIn;
import io.podledger.ingest.kube.AccessReviews;
import io.podledger.ingest.kube.AccessReviews.Action;
import io.podledger.ingest.kube.AccessReviews.Subject;
import io.podledger.ingest.kube.Kubeconfig;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A user sees the namespaces whose pods they may list. Only verdicts are remembered, and none past its time. */
public final class KubernetesSignIn implements SignIn, AutoCloseable {

    private static final Duration REMEMBERED = Duration.ofSeconds(10);
    /** A list takes a review for each namespace, and most are refusals. */
    private static final Duration LEFT_OUT_OF_LISTS = Duration.ofMinutes(1);

    private static final int REVIEWS_AT_ONCE = 16;
    private static final String EVERYWHERE = "";

    private record Asked(Subject subject, Action action) {}

    private final Kubeconfig account;
    private final String cluster;
    private final AccessReviews reviews;
    private final Cache<String, Optional<Subject>> subjects =
            cache(REMEMBERED, 10_000).build();
    private final Cache<Asked, Boolean> verdicts = cache(REMEMBERED, 100_000).build();
    private final Cache<Subject, Grant> grants = cache(REMEMBERED, 1000).build();
    private final Cache<Subject, Set<String>> refused =
            cache(LEFT_OUT_OF_LISTS, 100).build();
    private final Cache<String, List<String>> namespaces = cache(REMEMBERED, 1).build();

    public KubernetesSignIn(Kubeconfig account, String cluster) {
        this.account = account;
        this.cluster = cluster;
        this.reviews = new AccessReviews(account);
    }

    private static Caffeine<Object, Object> cache(Duration life, int size) {
        return Caffeine.newBuilder().expireAfterWrite(life).maximumSize(size);
    }

    @Override
    public Optional<User> userOf(String token) {
        return subjectOf(token).map(Reviewed::new);
    }

    @Override
    public Optional<String> ownToken() {
        return account.token();
    }

    private Optional<Subject> subjectOf(String token) {
        return token.isEmpty() ? Optional.empty() : subjects.get(token, key -> await(reviews.subjectOf(key)));
    }

    private static Action listingPods(String namespace) {
        return Action.on("list", "", "pods", namespace);
    }

    private final class Reviewed implements User {

        private final Subject subject;

        Reviewed(Subject subject) {
            this.subject = subject;
        }

        @Override
        public Grant reading(@Nullable String namespace) {
            if (isAnotherInstance()) {
                return Grant.ALL;
            } else if (may(listingPods(EVERYWHERE))) {
                return new Grant(List.of(new Grant.Scope(cluster, null)));
            } else if (namespace == null || namespace.isEmpty()) {
                Grant grant = grants.get(subject, key -> reviewEachNamespace());
                require(!grant.scopes().isEmpty(), "list pods in any namespace");
                return grant;
            }
            require(Names.isValid(namespace) && may(listingPods(namespace)), "list pods in namespace " + namespace);
            return new Grant(List.of(new Grant.Scope(cluster, namespace)));
        }

        @Override
        public Caller reserving(String namespace) {
            Grant grant = reading(namespace);
            require(
                    may(Action.on("create", "podledger.io", "reservations", namespace)),
                    "create reservations.podledger.io in namespace " + namespace);
            return new Caller(grant, Set.of(Right.RESERVE), Names.coerce(subject.name()));
        }

        @Override
        public boolean mayScrape() {
            return may(Action.SCRAPE);
        }

        private boolean isAnotherInstance() {
            return ownToken()
                    .flatMap(KubernetesSignIn.this::subjectOf)
                    .filter(own -> own.name().equals(subject.name()))
                    .isPresent();
        }

        private boolean may(Action action) {
            return verdicts.get(new Asked(subject, action), key -> await(reviews.may(subject, action)));
        }

        private void require(boolean allowed, String action) {
            if (!allowed) {
                throw new Failure(Failure.Cause.DENIED, subject.name() + " may not " + action);
            }
        }

        private Grant reviewEachNamespace() {
            Set<String> leftOut = refused.get(subject, key -> ConcurrentHashMap.newKeySet());
            List<String> open = namespaces.get(cluster, key -> await(reviews.namespaces())).stream()
                    .filter(name -> !leftOut.contains(name))
                    .sorted()
                    .toList();
            var scopes = new ArrayList<Grant.Scope>();
            for (int from = 0; from < open.size(); from += REVIEWS_AT_ONCE) {
                List<String> some = open.subList(from, Math.min(open.size(), from + REVIEWS_AT_ONCE));
                List<CompletableFuture<Boolean>> asked = some.stream()
                        .map(name -> reviews.may(subject, listingPods(name)))
                        .toList();
                for (int i = 0; i < some.size(); i++) {
                    if (await(asked.get(i))) {
                        scopes.add(new Grant.Scope(cluster, some.get(i)));
                    } else {
                        leftOut.add(some.get(i));
                    }
                }
            }
            return new Grant(List.copyOf(scopes));
        }
    }

    @Override
    public void close() {
        reviews.close();
    }
}
