package io.podledger.aggregate.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.ObjectEntry;
import io.podledger.aggregate.store.Row;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Position;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.LimitRangeFacts;
import io.podledger.model.facts.NamespaceFacts;
import io.podledger.model.internal.kind.Definitions;
import io.podledger.model.internal.kind.batch.BatchKinds;
import io.podledger.model.internal.kind.spark.SparkFamily;
import io.podledger.model.quota.Admission;
import io.podledger.model.quota.Candidate;
import io.podledger.model.quota.Fit;
import io.podledger.model.quota.FitAnswer;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.rules.Declared;
import io.podledger.model.rules.Holding;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Whether a manifest would fit. Asking changes nothing, and reserves nothing. */
public final class FitQueries {
    public record FitView(
            String cluster,
            String namespace,
            @JsonUnwrapped AppRef application,
            @JsonUnwrapped FitAnswer answer,
            Position position) {}

    private final Books books;

    public FitQueries(Books books) {
        this.books = books;
    }

    public Found<FitView> fit(NamespaceKey key, KubeObject manifest) {
        return books.inNamespace(
                key,
                first -> Books.withApplications(first, first.applications(), null, (scope, cursor) -> {
                    List<ApplicationEntry> applications = cursor.take(Integer.MAX_VALUE).stream()
                            .map(Row::value)
                            .toList();
                    AppRef name = AppRef.of(manifest.kind(), manifest.meta().name());
                    return new FitView(
                            key.cluster(),
                            key.namespace(),
                            name,
                            answer(scope, applications, manifest),
                            scope.entry().stamp().position());
                }));
    }

    private static FitAnswer answer(Books.Scope scope, List<ApplicationEntry> applications, KubeObject manifest) {
        Candidate candidate;
        try {
            candidate = Candidate.of(manifest);
        } catch (ProblemException e) {
            return e.problem().field().equals(Definitions.UNKNOWN_SIZE)
                    ? FitAnswer.unknown(e.problem().reason())
                    : FitAnswer.refused("it is not valid: " + e.problem());
        }
        ObjectEntry namespace = scope.store()
                .get(scope.objects(GroupKind.NAMESPACE).key(scope.key().namespace()));
        if (namespace != null
                && namespace.object().facts() instanceof NamespaceFacts facts
                && facts.phase().equals("Terminating")) {
            return FitAnswer.refused("the namespace is being deleted");
        }
        var ranges = new HashMap<String, LimitRangeFacts>();
        for (Row<ObjectEntry> row : scope.store().rows(scope.objects(GroupKind.LIMIT_RANGE))) {
            if (row.value().object().facts() instanceof LimitRangeFacts range) {
                ranges.put(row.name(), range);
            }
        }
        var admission = new Admission(ranges);
        var uses = new HashMap<AppRef, QuotaUse>();
        applications.forEach(entry -> uses.put(
                entry.application(), ranges.isEmpty() ? entry.quotaUse() : withDefaults(scope, entry, admission)));

        ObjectEntry existing = scope.store()
                .get(scope.objects(manifest.kind()).key(manifest.meta().name()));
        Holding samePod = existing == null ? null : existing.holding();
        AppRef namesake = candidate.replaces();
        QuotaUse replaced = samePod != null
                ? samePod.quotaUse()
                : namesake == null
                        ? QuotaUse.NONE
                        : Descendants.of(scope.store(), scope.key(), namesake).stream()
                                .map(member -> uses.getOrDefault(member, QuotaUse.NONE))
                                .reduce(QuotaUse.NONE, QuotaUse::plus);
        FitAnswer answer = Fit.of(
                candidate, new Fit.Namespace(scope.entry().quotas(), admission, uses, replaced, existing != null));
        return doubt(scope).map(answer::doubted).orElse(answer);
    }

    /** The pods that an accepted application has yet to create will get the LimitRanges' defaults too. */
    private static QuotaUse withDefaults(Books.Scope scope, ApplicationEntry entry, Admission admission) {
        Declared declared = entry.declared();
        AppRef name = entry.application();
        ObjectEntry object = declared == null
                ? null
                : scope.store().get(scope.objects(name.groupKind()).key(name.name()));
        if (declared == null || object == null) {
            return entry.quotaUse();
        }
        try {
            int executors =
                    declared.total().get(Amount.PODS).subtract(BigInteger.ONE).intValue();
            return SparkFamily.sizeOf(object.object())
                    .map(size -> Declared.of(size.map(admission::defaulted), executors))
                    .or(() -> BatchKinds.claimOf(object.object(), admission::defaulted))
                    .map(claim -> entry.podUse().plus(claim.pendingBeyond(entry.covered())))
                    .orElseGet(entry::quotaUse);
        } catch (ProblemException e) {
            // It was edited into something invalid after the applications were read.
            return entry.quotaUse();
        }
    }

    private static Optional<String> doubt(Books.Scope scope) {
        if (scope.freshness().stale()) {
            return Optional.of("the books are stale");
        }
        for (GroupKind kind : List.of(GroupKind.QUOTA, GroupKind.LIMIT_RANGE)) {
            if (scope.freshness().staleKinds().containsKey(kind)) {
                return Optional.of("ingest may not read " + kind + "s");
            } else if (scope.entry().unreadable() > 0
                    && scope.store().rows(scope.objects(kind)).stream()
                            .anyMatch(row -> row.value().problem() != null)) {
                return Optional.of("a " + kind + " could not be read");
            }
        }
        return Optional.empty();
    }
}
