package io.podledger.aggregate.query.advice;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.advice.PodMetric;
import io.podledger.aggregate.advice.Recommender;
import io.podledger.aggregate.advice.Utilisation;
import io.podledger.aggregate.query.Found;
import io.podledger.aggregate.query.Page;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.Rows;
import io.podledger.aggregate.query.usage.Measures;
import io.podledger.aggregate.store.Cursor;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.kinds.autoscaler.HpaFacts;
import io.podledger.kinds.autoscaler.ScaleTarget;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.autoscaler.Vpa;
import io.podledger.kinds.autoscaler.VpaFacts;
import io.podledger.model.AppRef;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.output.Estimate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** HPAs and VPAs, and their pods' use. */
public final class AutoscalerQueries {
    public enum Type {
        HPA,
        VPA;

        GroupKind kind() {
            return this == HPA ? GroupKind.HPA : GroupKind.VPA;
        }
    }

    /**
     * One autoscaler, with the part that is its type's own.
     *
     * @param reason why it could not be read, or selects nothing
     * @param pods those that match; only where one autoscaler was asked for
     */
    public record Autoscaler(
            String cluster,
            String namespace,
            Type type,
            String name,
            String uid,
            @Nullable AppRef target,
            @Nullable String reason,
            @JsonUnwrapped @Nullable Horizontal horizontal,
            @JsonUnwrapped @Nullable Vertical vertical,
            @Nullable List<Member> pods) {}

    public record Horizontal(long minReplicas, long maxReplicas, List<HpaFacts.Metric> metrics) {}

    /** The recommendation is by container, under this VPA's own policies. */
    public record Vertical(
            String updateMode,
            List<String> recommenders,
            List<VpaFacts.Policy> policies,
            Map<String, Estimate> recommendation) {}

    public record Member(String name, Vpa.@Nullable Match vpa) {}

    /**
     * An autoscaler's pods, for one resource. Values are in millicores or bytes.
     *
     * @param container the one that the HPA measures, where it is not the whole pod
     */
    public record Metrics(
            String cluster,
            String namespace,
            Type type,
            String name,
            AppRef target,
            ScaledResource resource,
            @Nullable String container,
            @Nullable Instant oldestTimestamp,
            @JsonUnwrapped Utilisation result,
            List<String> missing,
            List<String> unready,
            List<PodMetric> pods) {}

    private record Matched(ObjectEntry entry, Meta meta, PodFacts facts) {}

    private final QueryRouter router;

    public AutoscalerQueries(QueryRouter router) {
        this.router = router;
    }

    /** HPAs first, and each type by name. */
    public Page<Autoscaler> autoscalers(NamespaceKey key, Paging paging) {
        Found<List<Row<Autoscaler>>> found = router.inNamespace(
                key,
                scope -> Stream.of(Type.values())
                        .flatMap(type -> scope.store().rows(scope.objects(type.kind())).stream()
                                .map(row -> new Row<>(type + "/" + row.name(), Map.entry(type, row.value()))))
                        .filter(row -> paging.isAhead(row.name()))
                        .limit(paging.probe())
                        .map(row -> new Row<>(
                                row.name(),
                                describe(
                                        scope, row.value().getKey(), row.value().getValue(), null)))
                        .toList());
        return Page.merge(List.of(new Rows<>(found.value(), found.freshness())), paging);
    }

    public Found<Autoscaler> autoscaler(NamespaceKey key, Type type, String name) {
        return router.inNamespace(key, scope -> {
            ObjectEntry entry = require(scope, type, name);
            Map<String, List<Vpa>> vpas = scope.namespaceObjects().vpas();
            List<Member> pods = target(scope, entry).stream()
                    .flatMap(target -> pods(scope, type, target).stream())
                    .map(pod -> new Member(
                            pod.meta.name(),
                            Vpa.match(pod.meta, pod.facts.spec(), vpas, scope.namespaceObjects())
                                    .orElse(null)))
                    .toList();
            return describe(scope, type, entry, pods);
        });
    }

    public Found<Metrics> metrics(NamespaceKey key, Type type, String name, ScaledResource resource) {
        Instant now = router.now();
        return router.inNamespace(key, scope -> {
            ObjectEntry entry = require(scope, type, name);
            ScaleTarget target = target(scope, entry)
                    .orElseThrow(() -> Failure.unavailable(name + " could not be read: " + entry.problem()));
            HpaFacts hpa = entry.object().facts() instanceof HpaFacts facts ? facts : null;
            HpaFacts.Metric metric =
                    hpa == null ? null : hpa.metric(resource.toString()).orElse(null);
            String container = metric == null ? null : metric.container();
            var measures = new Measures(scope.store(), key.cluster(), now);
            List<PodMetric> pods = pods(scope, type, target).stream()
                    .map(pod -> PodMetric.of(
                            pod.meta, pod.facts, measures.sample(pod.entry).orElse(null), resource, container, now))
                    .toList();
            Utilisation.Goal goal = hpa == null || metric == null
                    ? null
                    : new Utilisation.Goal(
                            hpa,
                            metric,
                            requireNonNullElse(
                                    target.replicas(), requireNonNullElse(hpa.currentReplicas(), (long) pods.size())));
            return new Metrics(
                    key.cluster(),
                    key.namespace(),
                    type,
                    name,
                    target.name(),
                    resource,
                    container,
                    pods.stream()
                            .map(PodMetric::timestamp)
                            .filter(Objects::nonNull)
                            .min(Comparator.naturalOrder())
                            .orElse(null),
                    target.unsupported() == null
                            ? Utilisation.of(pods, resource, goal)
                            : new Utilisation(null, null, null, target.unsupported()),
                    names(pods, PodMetric.State.MISSING),
                    names(pods, PodMetric.State.UNREADY),
                    pods);
        });
    }

    private Autoscaler describe(QueryRouter.Scope scope, Type type, ObjectEntry entry, @Nullable List<Member> pods) {
        Meta meta = entry.object().meta();
        Optional<ScaleTarget> target = target(scope, entry);
        String problem = entry.problem() == null
                ? target.map(ScaleTarget::unsupported).orElse(null)
                : entry.problem().toString();
        Horizontal horizontal = entry.object().facts() instanceof HpaFacts hpa
                ? new Horizontal(hpa.minReplicas(), hpa.maxReplicas(), hpa.metrics())
                : null;
        Vertical vertical = entry.object().facts() instanceof VpaFacts vpa
                ? new Vertical(
                        vpa.effectiveMode(),
                        vpa.recommenders(),
                        vpa.policies(),
                        problem != null
                                ? Map.of()
                                : Recommender.of(
                                                scope.store().samples(),
                                                scope.key(),
                                                vpa.target(),
                                                scope.namespaceObjects(),
                                                router.now())
                                        .estimates(vpa))
                : null;
        return new Autoscaler(
                scope.key().cluster(),
                meta.namespace(),
                type,
                meta.name(),
                meta.uid(),
                target.map(ScaleTarget::name).orElse(null),
                problem,
                horizontal,
                vertical,
                pods);
    }

    private static ObjectEntry require(QueryRouter.Scope scope, Type type, String name) {
        ObjectEntry entry = scope.store().get(scope.objects(type.kind()).key(name));
        if (entry != null) {
            return entry;
        }
        throw scope.freshness().staleKinds().containsKey(type.kind())
                ? Failure.unavailable(type.kind().kind()
                        + "s are not being followed, so there may be one: `podledger status` says why")
                : scope.missing(type.kind().kind() + " " + name);
    }

    private static Optional<ScaleTarget> target(QueryRouter.Scope scope, ObjectEntry autoscaler) {
        return ScaleTarget.of(autoscaler.object(), scope.namespaceObjects());
    }

    private static List<Matched> pods(QueryRouter.Scope scope, Type type, ScaleTarget target) {
        var matched = new ArrayList<Matched>();
        try (Cursor<ObjectEntry> pods = scope.store().scan(scope.objects(GroupKind.POD), null)) {
            pods.forEachRemaining(row -> {
                Meta meta = row.value().object().meta();
                if (row.value().object().facts() instanceof PodFacts pod
                        && (type == Type.HPA
                                ? target.selects(meta, scope.namespaceObjects())
                                : target.controls(meta, scope.namespaceObjects()))) {
                    matched.add(new Matched(row.value(), meta, pod));
                }
            });
        }
        return matched;
    }

    private static List<String> names(List<PodMetric> pods, PodMetric.State state) {
        return pods.stream()
                .filter(pod -> pod.state() == state)
                .map(PodMetric::name)
                .toList();
    }
}
