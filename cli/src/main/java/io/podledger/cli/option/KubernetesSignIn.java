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
    private final Cache<Asked, Optional<Grant.Scope>> scopes =
            cache(REMEMBERED, 100_000).build();
    private final Cache<Subject, Grant> grants = cache(REMEMBERED, 1000).build();
    private final Cache<Subject, Set<String>> refused =
            cache(LEFT_OUT_OF_LISTS, 100).build();
    private final Cache<String, List<AccessReviews.Namespace>> namespaces =
            cache(REMEMBERED, 1).build();
    private volatile @Nullable String clusterUid;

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

    private Grant grantOf(List<Grant.Scope> granted) {
        String uid = clusterUid;
        if (uid == null) {
            uid = await(reviews.namespace("kube-system"))
                    .orElseThrow(() -> Failure.unavailable("the cluster has no kube-system yet"))
                    .uid();
            clusterUid = uid;
        }
        return new Grant(granted, uid);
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
                return wholeCluster();
            } else if (namespace == null || namespace.isEmpty()) {
                Grant grant = grants.get(subject, key -> reviewEachNamespace());
                require(!grant.scopes().isEmpty(), "list pods in any namespace");
                return grant;
            }
            Optional<Grant.Scope> scope = Names.isValid(namespace)
                    ? scopes.get(new Asked(subject, listingPods(namespace)), key -> await(review(namespace)))
                    : Optional.empty();
            require(scope.isPresent(), "list pods in namespace " + namespace);
            return grantOf(List.of(scope.orElseThrow()));
        }

        private Grant wholeCluster() {
            return grantOf(List.of(new Grant.Scope(cluster, null)));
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
        public Optional<Grant> scraping() {
            return may(Action.SCRAPE) ? Optional.of(wholeCluster()) : Optional.empty();
        }

        @Override
        public void reconsider(Set<String> names) {
            if (!review(List.copyOf(names)).isEmpty()) {
                namespaces.invalidateAll();
                refused.invalidate(subject);
                grants.invalidate(subject);
            }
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
                    .map(AccessReviews.Namespace::name)
                    .filter(name -> !leftOut.contains(name))
                    .sorted()
                    .toList();
            List<Grant.Scope> granted = review(open);
            leftOut.addAll(open);
            granted.forEach(scope -> leftOut.remove(scope.namespace()));
            return grantOf(granted);
        }

        /** Those that are granted. */
        private List<Grant.Scope> review(List<String> names) {
            var granted = new ArrayList<Grant.Scope>();
            for (int from = 0; from < names.size(); from += REVIEWS_AT_ONCE) {
                names.subList(from, Math.min(names.size(), from + REVIEWS_AT_ONCE)).stream()
                        .map(this::review)
                        .toList()
                        .forEach(asked -> await(asked).ifPresent(granted::add));
            }
            return List.copyOf(granted);
        }

        /** The namespace is read after the verdict, so that it is never an earlier one than that was for. */
        private CompletableFuture<Optional<Grant.Scope>> review(String name) {
            return reviews.may(subject, listingPods(name))
                    .thenCompose(allowed ->
                            allowed ? reviews.namespace(name) : CompletableFuture.completedFuture(Optional.empty()))
                    .thenApply(found -> found.map(namespace -> new Grant.Scope(cluster, name, namespace.createdAt())));
        }
    }

    @Override
    public void close() {
        reviews.close();
    }
}
