package io.podledger.aggregate.query.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.aggregate.admission.AdmissionContext;
import io.podledger.aggregate.admission.Holders;
import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.Decision;
import io.podledger.aggregate.store.entry.Reservation;
import io.podledger.model.AppRef;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.SpentBudget;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.QuotaUse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reservations, and what became of the requests for them. */
public final class ReservationQueries {
    /** An application's reservation. */
    public record Line(
            String cluster,
            String namespace,
            @JsonUnwrapped AppRef application,
            Amount amount,
            Instant grantedAt,
            Instant expiresAt,
            String by) {}

    /** Both are absent while there is no decision. The answer is fit's. */
    public record Ruling(
            Decision.@Nullable Outcome outcome, @Nullable JsonNode answer) {}

    /** It waits a little for the decision to be committed, which spares another instance from asking every few milliseconds. */
    public record Decided(String cluster, String namespace, String id) implements PartitionQuery<Ruling> {
        private static final Duration STEP = Duration.ofMillis(4);
        private static final int STEPS = 50;

        @Override
        public Ruling run(Replica replica, Viewer viewer) {
            var key = new NamespaceKey(cluster, namespace);
            for (int step = 0; step < STEPS; step++) {
                Decision decision = replica.get(StoreKeys.decision(key, id));
                if (decision != null) {
                    return new Ruling(
                            decision.outcome(),
                            decision.answer() == null ? null : answer(replica, key, viewer, decision));
                }
                LockSupport.parkNanos(STEP.toNanos());
            }
            return new Ruling(null, null);
        }

        /** The holders are those of a moment after the decision. */
        private static JsonNode answer(Replica replica, NamespaceKey key, Viewer viewer, Decision decision) {
            ObjectNode answer = Json.read(requireNonNull(decision.answer()).getBytes(UTF_8), ObjectNode.class);
            QueryRouter.Scope scope = QueryRouter.scopeFor(replica, key, viewer);
            QuotaFacts quota =
                    scope.entry().quotas().get(answer.at("/binding/quota").asText());
            if (quota != null) {
                Map<AppRef, QuotaUse> uses = scope.admissionContext().members().stream()
                        .collect(Collectors.toMap(
                                AdmissionContext.Member::application, AdmissionContext.Member::quotaUse));
                answer.set(
                        "largestHolders",
                        Json.tree(
                                Holders.of(quota, answer.at("/binding/resource").asText(), uses)));
            }
            Optional.ofNullable(decision.expiresAt()).ifPresent(until -> answer.set("expiresAt", Json.tree(until)));
            answer.set("position", Json.tree(scope.entry().stamp().position()));
            return answer.set("freshness", Json.tree(scope.freshness()));
        }
    }

    /** Fit, wherever the namespace is. */
    public record Tried(String cluster, String namespace, List<KubeObject> manifests, List<SpentBudget> spent)
            implements PartitionQuery<JsonNode> {
        @Override
        public JsonNode run(Replica replica, Viewer viewer) {
            return Json.tree(FitQueries.fit(
                    QueryRouter.scopeFor(replica, new NamespaceKey(cluster, namespace), viewer),
                    manifests,
                    new BillingTerms(Teams.NONE, null, spent),
                    viewer.now()));
        }
    }

    private final QueryRouter router;

    public ReservationQueries(QueryRouter router) {
        this.router = router;
    }

    public Page<Line> reservations(NamespaceKey key, Paging paging) {
        return router.inNamespace(
                        key,
                        scope -> Page.merge(
                                        List.of(new Rows<>(
                                                scope.store()
                                                        .rows(
                                                                scope.applications(),
                                                                paging.after(),
                                                                paging.probe(),
                                                                entry -> entry.reservation() != null),
                                                scope.freshness())),
                                        paging)
                                .map(entry -> {
                                    Reservation held = requireNonNull(entry.reservation());
                                    return new Line(
                                            key.cluster(),
                                            key.namespace(),
                                            entry.application(),
                                            held.declared().total().capped(),
                                            held.grantedAt(),
                                            held.expiresAt(),
                                            held.by());
                                }))
                .value();
    }

    public Ruling ruling(NamespaceKey key, String id) {
        return router.ask(key.cluster(), key.namespace(), new Decided(key.cluster(), key.namespace(), id))
                .get(0);
    }

    /** Reserves nothing. */
    public JsonNode fit(NamespaceKey key, List<KubeObject> manifests) {
        return router.ask(
                        key.cluster(),
                        key.namespace(),
                        new Tried(
                                key.cluster(),
                                key.namespace(),
                                manifests,
                                router.terms().spent()))
                .get(0);
    }
}
