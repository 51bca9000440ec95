package io.podledger.aggregate.admission;

import io.podledger.kinds.chart.OtherKinds;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.QuotaUse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A namespace once the input's quotas, limits, classes, autoscalers and queues are in place. */
final class NamespaceWithSettings implements AdmissionContext {
    /** What Kubernetes puts in every new namespace. */
    private static final QuotaUse GIVEN = QuotaUse.ofObjects(
            OtherKinds.oneOf(GroupKind.parse("ConfigMap")).plus(OtherKinds.oneOf(GroupKind.parse("ServiceAccount"))));

    private final AdmissionContext live;
    private final Map<GroupKind, Map<String, KubeObject>> settings = new HashMap<>();

    NamespaceWithSettings(AdmissionContext live, List<KubeObject> manifests) {
        this.live = live;
        manifests.forEach(manifest -> settings.computeIfAbsent(manifest.kind(), kind -> new HashMap<>())
                .put(
                        manifest.meta().name(),
                        live.find(manifest.kind(), manifest.meta().name())
                                .map(found -> applied(found, manifest))
                                .orElse(manifest)));
    }

    /** A manifest changes a spec, and what is in use stays. */
    private static KubeObject applied(KubeObject live, KubeObject manifest) {
        return manifest.kind().equals(GroupKind.NAMESPACE) ? live : Kinds.applied(live, manifest);
    }

    /** The quotas that nobody has summed yet, in a namespace that may have objects already. */
    List<QuotaFacts> unsummedQuotas() {
        return live.isNew()
                ? List.of()
                : quotas().entrySet().stream()
                        .filter(quota ->
                                settings.getOrDefault(GroupKind.QUOTA, Map.of()).containsKey(quota.getKey()))
                        .map(Map.Entry::getValue)
                        .toList();
    }

    @Override
    public Map<String, QuotaFacts> quotas() {
        var quotas = new TreeMap<>(live.quotas());
        settings.getOrDefault(GroupKind.QUOTA, Map.of()).forEach((name, manifest) -> {
            if (manifest.facts() instanceof QuotaFacts quota) {
                quotas.put(name, quota);
            }
        });
        return quotas;
    }

    @Override
    public Optional<KubeObject> find(GroupKind kind, String name) {
        return Optional.ofNullable(settings.getOrDefault(kind, Map.of()).get(name))
                .or(() -> live.find(kind, name));
    }

    @Override
    public Stream<KubeObject> scan(GroupKind kind) {
        return settings.containsKey(kind) ? all(kind).stream() : live.scan(kind);
    }

    @Override
    public List<KubeObject> all(GroupKind kind) {
        if (!settings.containsKey(kind)) {
            return live.all(kind);
        }
        var byName = new TreeMap<>(settings.get(kind));
        live.all(kind).forEach(object -> byName.putIfAbsent(object.meta().name(), object));
        return List.copyOf(byName.values());
    }

    @Override
    public QuotaUse use() {
        return live.isNew() ? GIVEN : live.use();
    }

    @Override
    public boolean lacks(GroupKind kind) {
        return !settings.containsKey(kind) && live.lacks(kind);
    }

    @Override
    public boolean hasAll(GroupKind kind) {
        return live.hasAll(kind);
    }

    @Override
    public List<String> counted() {
        return live.counted();
    }

    @Override
    public List<? extends Member> members() {
        return live.members();
    }

    @Override
    public List<? extends Member> tree(AppRef application) {
        return live.tree(application);
    }

    @Override
    public boolean follows(GroupKind kind) {
        return live.follows(kind);
    }

    @Override
    public boolean hasUnreadable(GroupKind kind) {
        return live.hasUnreadable(kind);
    }

    @Override
    public List<KubeObject> allNearby(GroupKind kind) {
        return live.allNearby(kind);
    }

    @Override
    public boolean isNew() {
        return live.isNew();
    }

    @Override
    public String name() {
        return live.name();
    }
}
