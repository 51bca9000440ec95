package io.podledger.aggregate.admission;

import static java.util.Objects.requireNonNullElseGet;

import io.podledger.kinds.autoscaler.HpaFacts;
import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.chart.Hook;
import io.podledger.kinds.chart.Installation;
import io.podledger.kinds.chart.Marks;
import io.podledger.kinds.chart.OtherKinds;
import io.podledger.kinds.claim.ClaimFacts;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.cluster.NodeFacts;
import io.podledger.kinds.namespace.NamespaceFacts;
import io.podledger.kinds.spark.SparkFamily;
import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.OtherFacts;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Resources;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.QuotaKeys;
import io.podledger.model.quota.QuotaUse;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether all that an input has at one moment would be admitted together. */
final class MomentCheck {
    /** Helm keeps a release in one. */
    private static final Amount RELEASE = OtherKinds.oneOf(GroupKind.parse("Secret"));

    private final AdmissionContext live;
    private final NamespaceWithSettings namespace;
    private final Installation.Moment moment;
    private final boolean upgrade;
    private final AdmissionDefaults defaults;
    private final Map<KubeObject, ManifestPlan> plans = new LinkedHashMap<>();

    /** Why a yes would not be certain. */
    private final List<String> doubts = new ArrayList<>();

    /** Only those whose pods will be given something when they are made. */
    private final Map<AppRef, QuotaUse> defaultedUses = new HashMap<>();

    private final FitAnswer answer;

    MomentCheck(AdmissionContext live, Installation.Moment moment, boolean upgrade) {
        this.live = live;
        this.moment = moment;
        this.upgrade = upgrade;
        this.namespace = new NamespaceWithSettings(live, settings());
        this.defaults = AdmissionDefaults.in(namespace);
        this.answer = decide();
    }

    FitAnswer answer() {
        return answer;
    }

    FitAnswer withHolders(FitAnswer given) {
        return Holders.addedTo(
                given,
                namespace.quotas(),
                () -> namespace.members().stream()
                        .collect(Collectors.toMap(AdmissionContext.Member::application, this::useOf)));
    }

    /** For manifests that fit. A hook comes and goes by itself. */
    List<FitCheck.Share> shares() {
        return plans.entrySet().stream()
                .filter(plan -> Hook.of(plan.getKey()).isEmpty())
                .map(plan ->
                        share(plan.getKey(), plan.getValue().asked(defaults).use()))
                .toList();
    }

    private static FitCheck.Share share(KubeObject manifest, QuotaUse use) {
        Predicate<String> counts = key -> key.startsWith("count/");
        return new FitCheck.Share(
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
        List<KubeObject> judged = judged();
        for (KubeObject manifest :
                Stream.concat(judged.stream(), moment.ended().stream()).toList()) {
            try {
                ManifestPlan plan = planner.plan(manifest);
                plans.put(manifest, moment.ended().contains(manifest) ? plan.ended(defaults) : plan);
            } catch (ProblemException e) {
                String which = judged.size() > 1 ? " (" + manifest.meta().name() + ")" : "";
                if (!e.problem().field().equals(Definition.UNKNOWN_SIZE)) {
                    return FitAnswer.refused("it is not valid: " + e.problem() + which);
                }
                doubts.add("its size is not known: " + e.problem().reason() + which);
            }
        }
        if (plans.isEmpty() && !doubts.isEmpty()) {
            return FitAnswer.unknown(doubts.get(0));
        }
        moment.present().stream()
                .filter(OtherFacts::isNotUnderstood)
                .map(OtherFacts::doubtOf)
                .forEach(doubts::add);
        FitAnswer ofQuotas = ofQuotas(new QuotaCheck(namespace.quotas(), use, namespace.counted(), defaults));
        FitAnswer whole =
                QueueCheck.of(namespace, defaults, plans).map(ofQuotas::queued).orElse(ofQuotas);
        noteMissingTemplates();
        return unreadSettings()
                .or(() -> doubts.stream().findFirst().filter(why -> whole.fits()))
                .map(whole::doubted)
                .orElse(whole)
                .noting(doubts);
    }

    /** Objects of kinds that are not followed may be there already, and then need no more room. */
    private FitAnswer ofQuotas(QuotaCheck check) {
        Amount followed = settings().stream()
                .filter(one -> live.find(one.kind(), one.meta().name()).isEmpty())
                .map(one -> Kinds.oneOf(one.kind()))
                .reduce(Amount.NONE, Amount::plus);
        Amount others = moment.present().stream()
                .map(one -> one.facts() instanceof OtherFacts other ? other.counts() : Amount.NONE)
                .reduce(moment.present().stream().anyMatch(Marks::isHelms) ? RELEASE : Amount.NONE, Amount::plus);
        namespace
                .unsummedQuotas()
                .forEach(quota -> quota.hard().keySet().stream()
                        .filter(key ->
                                others.get(key).signum() > 0 && !quota.used().containsKey(key))
                        .forEach(key -> doubts.add("its own quota limits " + key
                                + ", and how many the namespace has already is not known")));
        List<String> warnings = homeless();
        FitAnswer all = check.answer(plansWith(followed.plus(others)), warnings);
        if (all.fits() || !upgrade) {
            return all;
        }
        FitAnswer certain = check.answer(plansWith(followed), warnings);
        return certain.fits() ? all.doubted("which of its other objects exist already is not known") : certain;
    }

    private List<ManifestPlan> plansWith(Amount objects) {
        var all = new ArrayList<>(
                plans.isEmpty()
                        ? List.of(ManifestPlan.of(AppRef.of(GroupKind.NAMESPACE, live.name()), List.of()))
                        : plans.values());
        all.set(0, all.get(0).adding(QuotaUse.ofObjects(objects)));
        return all;
    }

    private List<KubeObject> settings() {
        return moment.present().stream()
                .filter(one -> !Kinds.takesRoom(one) && !(one.facts() instanceof OtherFacts))
                .toList();
    }

    /** With the workloads that are there already, and that the input's autoscalers point at. */
    private List<KubeObject> judged() {
        var judged = new LinkedHashMap<AppRef, KubeObject>();
        moment.present().stream().filter(Kinds::takesRoom).forEach(one -> judged.put(one.reference(), one));
        for (KubeObject setting : settings()) {
            if (setting.facts() instanceof HpaFacts hpa) {
                live.find(hpa.target().groupKind(), hpa.target().name())
                        .filter(Kinds::makesPods)
                        .ifPresent(target -> judged.putIfAbsent(hpa.target(), target));
            }
        }
        return List.copyOf(judged.values());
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
        return plans.values().stream()
                .filter(plan -> !plan.pods().elsewhere())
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

    private Optional<String> unreadSettings() {
        for (GroupKind kind : List.of(GroupKind.QUOTA, GroupKind.LIMIT_RANGE)) {
            if (!namespace.follows(kind)) {
                return Optional.of("ingest may not read " + kind + "s");
            } else if (namespace.hasUnreadable(kind)) {
                return Optional.of("a " + kind + " could not be read");
            }
        }
        return Optional.empty();
    }

    private void noteMissingTemplates() {
        boolean limitsDevices = namespace.quotas().values().stream()
                .flatMap(quota -> quota.hard().keySet().stream())
                .anyMatch(key -> key.endsWith(ClaimFacts.DEVICES) || key.contains(QuotaKeys.DEVICES_OF_CLASS));
        defaults.missingTemplates().stream()
                .filter(what -> limitsDevices)
                .forEach(what -> doubts.add("a quota limits " + what));
    }
}
