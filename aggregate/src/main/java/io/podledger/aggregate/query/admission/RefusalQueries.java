package io.podledger.aggregate.query.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.admission.QueueWaits;
import io.podledger.aggregate.admission.Refusals;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.usage.PodQueries;
import io.podledger.aggregate.query.usage.PodView;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.Profile;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.QuotaRecord;
import io.podledger.model.output.Refusal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why applications do not start, and who has what they need. */
public final class RefusalQueries {
    private static final int MOST_RESOURCES = 3;
    private static final int MOST_LISTED = 500;

    /**
     * The whole answer.
     *
     * @param items the applications that are refused, the largest first
     * @param held for each resource that refuses them, or else for the tightest
     * @param stalled the applications that wait for something other than quota
     */
    public record Explanation(
            String cluster,
            String namespace,
            long count,
            List<Refusal> items,
            List<Held> held,
            List<Stalled> stalled) {}

    /** The largest holder comes first. */
    public record Held(
            String quota,
            String resource,
            BigInteger hard,
            BigInteger used,
            BigInteger idle,
            long holders,
            List<Holder> largest) {}

    /**
     * A top-level application.
     *
     * @param since when the oldest of its pods was created
     * @param idle by cause, what it holds with pods that do no work
     */
    public record Holder(
            @JsonUnwrapped AppRef application,
            @Nullable String team,
            @Nullable Instant since,
            BigInteger held,
            Map<String, BigInteger> idle) {}

    /** The pods are absent for one that is suspended. {@code waitsFor} says what Kueue holds it for. */
    public record Stalled(
            @JsonUnwrapped AppRef application,
            String reason,
            @Nullable Long pods,
            @Nullable String queue,
            @Nullable String waitsFor) {}

    private record Resource(QuotaRecord quota, String key) {}

    private final QueryRouter.Scope scope;
    private final Map<AppRef, ApplicationEntry> applications = new LinkedHashMap<>();
    private final Map<AppRef, List<ObjectEntry>> members = new LinkedHashMap<>();

    private RefusalQueries(QueryRouter.Scope scope, List<Row<ApplicationEntry>> rows) {
        this.scope = scope;
        rows.forEach(row -> applications.put(row.value().application(), row.value()));
        for (GroupKind kind : Kinds.with(Trait.HOLDS)) {
            scope.store()
                    .rows(scope.objects(kind), null, Integer.MAX_VALUE, entry -> entry.holding() != null)
                    .forEach(row -> members.computeIfAbsent(
                                    topOf(requireNonNull(row.value().holding()).application()),
                                    top -> new ArrayList<>())
                            .add(row.value()));
        }
    }

    public static Found<Explanation> explain(QueryRouter router, NamespaceKey key) {
        return router.inNamespace(
                key,
                first -> QueryRouter.withApplications(first, first.applications(), null, (scope, cursor) -> {
                    List<Row<ApplicationEntry>> rows = cursor.take(Integer.MAX_VALUE);

                    return new RefusalQueries(scope, rows)
                            .explain(Refusals.in(scope.admissionContext().with(rows)));
                }));
    }

    private Explanation explain(List<Refusal> refusals) {
        List<QuotaRecord> quotas = scope.entry().quotaRecords();
        List<Resource> refusing = refusals.stream()
                .flatMap(refusal -> quotas.stream()
                        .filter(quota -> quota.name().equals(refusal.quota()))
                        .map(quota -> new Resource(quota, requireNonNull(refusal.resource()))))
                .distinct()
                .limit(MOST_RESOURCES)
                .toList();
        Stream<Resource> shown = refusing.isEmpty()
                ? quotas.stream()
                        .limit(1)
                        .flatMap(quota -> quota.tightest().stream().limit(1).map(key -> new Resource(quota, key)))
                : refusing.stream();
        return new Explanation(
                scope.key().cluster(),
                scope.key().namespace(),
                refusals.size(),
                refusals.stream().limit(MOST_LISTED).toList(),
                shown.map(this::held).toList(),
                stalled());
    }

    private Held held(Resource resource) {
        QuotaFacts quota = requireNonNull(scope.entry().quotas().get(resource.quota.name()));
        List<Holder> holders = members.entrySet().stream()
                .map(tree -> holder(
                        tree.getKey(), tree.getValue(), entry -> PodQueries.chargeOf(entry, quota, resource.key)))
                .filter(holder -> holder.held.signum() > 0)
                .sorted(Comparator.comparing(Holder::held).reversed())
                .toList();
        return new Held(
                resource.quota.name(),
                resource.key,
                requireNonNull(resource.quota.hard().get(resource.key)),
                resource.quota.used().get(resource.key),
                holders.stream()
                        .flatMap(holder -> holder.idle.values().stream())
                        .reduce(BigInteger.ZERO, BigInteger::add),
                holders.size(),
                holders.stream().limit(MOST_LISTED).toList());
    }

    private Holder holder(AppRef name, List<ObjectEntry> pods, Function<ObjectEntry, BigInteger> charge) {
        List<ObjectEntry> charged =
                pods.stream().filter(pod -> charge.apply(pod).signum() > 0).toList();
        var idle = new TreeMap<String, BigInteger>();
        charged.forEach(
                pod -> PodView.idleness(pod).ifPresent(why -> idle.merge(why, charge.apply(pod), BigInteger::add)));
        return new Holder(
                name,
                profileOf(name).tags().team(),
                charged.stream()
                        .map(pod -> pod.object().meta().creationTimestamp())
                        .filter(Objects::nonNull)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                charged.stream().map(charge).reduce(BigInteger.ZERO, BigInteger::add),
                idle);
    }

    private List<Stalled> stalled() {
        var stalled = new ArrayList<Stalled>();
        var queued = new QueueWaits(scope.admissionContext());
        applications.forEach((name, entry) -> {
            ApplicationEntry.Defined defined = entry.defined();
            if (stalled.size() < MOST_LISTED
                    && defined != null
                    && !defined.waiting().isEmpty()
                    && topOf(name).equals(name)) {
                stalled.add(new Stalled(
                        name,
                        defined.state().startsWith(BatchStatus.WAITING_FOR) ? defined.state() : "Suspended",
                        null,
                        defined.queue(),
                        queued.of(name)));
            }
        });
        members.forEach((name, pods) -> pods.stream()
                .flatMap(pod -> PodView.idleness(pod).filter(why -> !why.equals(PodView.TERMINATING)).stream())
                .collect(Collectors.groupingBy(why -> why, TreeMap::new, Collectors.counting()))
                .forEach((why, count) -> stalled.add(
                        new Stalled(name, why, count, null, why.equals("SchedulingGated") ? queued.of(name) : null))));
        return stalled.stream().limit(MOST_LISTED).toList();
    }

    private AppRef topOf(AppRef application) {
        return requireNonNullElse(profileOf(application).topLevel(), application);
    }

    private Profile profileOf(AppRef application) {
        return Optional.ofNullable(applications.get(application))
                .map(ApplicationEntry::profile)
                .orElse(Profile.NEW);
    }
}
