package io.podledger.aggregate.admission;

import static java.util.Objects.requireNonNullElseGet;

import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.claim.ClaimFamily;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.cluster.NodeFacts;
import io.podledger.kinds.namespace.NamespaceFacts;
import io.podledger.kinds.spark.SparkFamily;
import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Resources;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.QuotaUse;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One question about room in a namespace: whether some manifests, applied together, would be admitted. */
public final class FitCheck {
    /**
     * What one manifest would take.
     *
     * @param objects those that it adds, by the keys that count them
     */
    public record Share(KubeObject manifest, Declared declared, Amount objects) {}

    private final AdmissionContext namespace;
    private final List<KubeObject> manifests;
    private final AdmissionDefaults defaults;
    private final List<ManifestPlan> plans = new ArrayList<>();

    /** Only those whose pods will be given something when they are made. */
    private final Map<AppRef, QuotaUse> defaultedUses = new HashMap<>();

    private final FitAnswer answer;

    public FitCheck(AdmissionContext namespace, List<KubeObject> manifests) {
        this.namespace = namespace;
        this.manifests = manifests;
        this.defaults = AdmissionDefaults.in(namespace, manifests);
        this.answer = decide();
    }

    /** Without the largest holders, which take a look at every application. */
    public FitAnswer answer() {
        return answer;
    }

    public FitAnswer withHolders() {
        return Holders.addedTo(
                answer,
                namespace.quotas(),
                () -> namespace.members().stream()
                        .collect(Collectors.toMap(AdmissionContext.Member::application, this::useOf)));
    }

    /** For manifests that fit. */
    public List<Share> shares() {
        return IntStream.range(0, plans.size())
                .mapToObj(i ->
                        share(manifests.get(i), plans.get(i).asked(defaults).use()))
                .toList();
    }

    private static Share share(KubeObject manifest, QuotaUse use) {
        Predicate<String> counts = key -> key.startsWith("count/");
        return new Share(
                manifest,
                Declared.ofParts(use.shares().stream()
                        .map(share ->
                                new Declared.Part(share.podClass(), share.held().only(counts.negate())))
                        .filter(part -> !part.amount().isEmpty())
                        .toList()),
                use.shares().stream()
                        .map(share -> share.held().only(counts).without(QuotaUse.STORED_PODS))
                        .reduce(Amount.NONE, Amount::plus));
    }

    private FitAnswer decide() {
        if (namespace
                                .find(GroupKind.NAMESPACE, namespace.name())
                                .map(KubeObject::facts)
                                .orElse(null)
                        instanceof NamespaceFacts facts
                && facts.phase().equals("Terminating")) {
            return FitAnswer.refused("the namespace is being deleted");
        }
        QuotaUse use = useWithDefaults();
        var planner = new ManifestPlanner(namespace, defaults, this::useOf);
        for (KubeObject manifest : manifests) {
            try {
                plans.add(planner.plan(manifest));
            } catch (ProblemException e) {
                String which = manifests.size() > 1 ? " (" + manifest.meta().name() + ")" : "";
                return e.problem().field().equals(Definition.UNKNOWN_SIZE)
                        ? FitAnswer.unknown(e.problem().reason() + which)
                        : FitAnswer.refused("it is not valid: " + e.problem() + which);
            }
        }
        FitAnswer judged =
                new QuotaCheck(namespace.quotas(), use, namespace.counted(), defaults).answer(plans, homeless());
        return doubt(judged).map(judged::doubted).orElse(judged);
    }

    /** The pods that accepted applications have yet to create will get the defaults too. */
    private QuotaUse useWithDefaults() {
        QuotaUse use = namespace.use();
        if (namespace.quotas().isEmpty() || use.equals(use.withoutPending()) || !defaults.addAnything()) {
            return use;
        }
        for (AdmissionContext.Member member : namespace.members()) {
            Declared declared = member.declared();
            KubeObject object = declared == null
                    ? null
                    : namespace
                            .find(
                                    member.application().groupKind(),
                                    member.application().name())
                            .orElse(null);
            if (declared != null && object != null) {
                defaultedUses.put(member.application(), member.quotaUseIf(defaulted(object, declared)));
                use = use.plus(useOf(member)).minus(member.quotaUse());
            }
        }
        return use;
    }

    private Declared defaulted(KubeObject object, Declared declared) {
        try {
            int executors =
                    declared.total().get(Amount.PODS).subtract(BigInteger.ONE).intValue();
            return SparkFamily.sizeOf(object)
                    .map(size -> size.map(defaults::stored).declared(executors))
                    .or(() -> BatchKinds.declaredBy(object, defaults::stored))
                    .orElse(declared);
        } catch (ProblemException e) {
            // It was edited into something invalid after the applications were read.
            return declared;
        }
    }

    private QuotaUse useOf(AdmissionContext.Member member) {
        return requireNonNullElseGet(defaultedUses.get(member.application()), member::quotaUse);
    }

    /** With no node at all, they are more likely unknown than absent. */
    private List<String> homeless() {
        return plans.stream()
                .flatMap(plan -> plan.sets().stream())
                .filter(set -> set.count() > 0
                        && !anyNodeCouldHold(
                                PodCharge.asStored(defaults.stored(set.spec())).total()))
                .map(set -> "no node that the cluster has now could hold one " + set.name() + ", even when empty")
                .distinct()
                .toList();
    }

    private boolean anyNodeCouldHold(Resources pod) {
        try (Stream<KubeObject> nodes = namespace.scan(ClusterFamily.NODE)) {
            boolean any = false;
            for (Iterator<KubeObject> left = nodes.iterator(); left.hasNext(); any = true) {
                if (!(left.next().facts() instanceof NodeFacts node) || node.couldHold(pod)) {
                    return true;
                }
            }
            return !any;
        }
    }

    private Optional<String> doubt(FitAnswer judged) {
        for (GroupKind kind : List.of(GroupKind.QUOTA, GroupKind.LIMIT_RANGE)) {
            if (!namespace.follows(kind)) {
                return Optional.of("ingest may not read " + kind + "s");
            } else if (namespace.hasUnreadable(kind)) {
                return Optional.of("a " + kind + " could not be read");
            }
        }
        boolean limitsDevices = namespace.quotas().values().stream()
                .flatMap(quota -> quota.hard().keySet().stream())
                .anyMatch(key -> Kinds.countedBy(key).equals(Optional.of(ClaimFamily.DEVICE_CLAIM)));
        return defaults.missingTemplates().stream()
                .findFirst()
                .filter(what -> limitsDevices && judged.trial().verdict() == FitAnswer.Verdict.FITS)
                .map(what -> "a quota limits " + what);
    }
}
