package io.podledger.aggregate.admission;

import static io.podledger.kinds.claim.ClaimFamily.DEVICE_CLAIM;
import static io.podledger.kinds.claim.ClaimFamily.DEVICE_TEMPLATE;
import static io.podledger.kinds.claim.ClaimFamily.VOLUME_CLAIM;
import static io.podledger.kinds.cluster.ClusterFamily.PRIORITY_CLASS;
import static io.podledger.kinds.cluster.ClusterFamily.RUNTIME_CLASS;
import static io.podledger.kinds.cluster.ClusterFamily.STORAGE_CLASS;
import static java.util.Objects.requireNonNullElse;

import io.podledger.kinds.claim.ClaimFacts;
import io.podledger.kinds.cluster.ClassFacts;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.kueue.KueueFamily;
import io.podledger.kinds.quota.LimitRangeFacts;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.facts.Volume;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.QuotaKeys;
import io.podledger.model.quota.QuotaUse;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What admission fills in, from the LimitRanges and the cluster's classes, and why it would refuse the result whatever the room. */
public final class AdmissionDefaults {
    /** One pod with its claims, or one claim, as it would be stored. */
    public record Admitted(Amount amount, QuotaUse use, List<String> refusals) {
        static final Admitted NOTHING = new Admitted(Amount.NONE, QuotaUse.NONE, List.of());

        Admitted plus(Admitted other) {
            return new Admitted(amount.plus(other.amount), use.plus(other.use), refusalsWith(other));
        }

        Admitted max(Admitted other) {
            return new Admitted(amount.max(other.amount), use.max(other.use), refusalsWith(other));
        }

        private List<String> refusalsWith(Admitted other) {
            return refusals.isEmpty() && other.refusals.isEmpty()
                    ? refusals
                    : Stream.concat(refusals.stream(), other.refusals.stream())
                            .distinct()
                            .toList();
        }

        Admitted times(long count) {
            return count == 0 ? NOTHING : new Admitted(amount.times(count), use.times(count), refusals);
        }

        Admitted as(String role) {
            return refusals.isEmpty()
                    ? this
                    : new Admitted(
                            amount,
                            use,
                            refusals.stream().map(why -> role + ": " + why).toList());
        }
    }

    private final AdmissionObjects cluster;

    private final PodAdmission admission;
    private final Map<String, QuotaFacts> quotas;
    private final Map<PodSpec, Admitted> pods = new HashMap<>();
    private final Map<GroupKind, Optional<String>> usualClasses = new HashMap<>();

    /** What had to be left out, since it could not be looked up. */
    private final Set<String> unknown = new LinkedHashSet<>();

    private final Set<String> missingTemplates = new LinkedHashSet<>();

    private AdmissionDefaults(AdmissionObjects cluster, PodAdmission admission, Map<String, QuotaFacts> quotas) {
        this.cluster = cluster;
        this.admission = admission;
        this.quotas = quotas;
    }

    /** With nothing known but the templates of claims among those manifests. */
    public static AdmissionDefaults of(List<KubeObject> manifests) {
        return new AdmissionDefaults(
                AdmissionObjects.of(manifests.stream()
                        .filter(one -> one.kind().equals(DEVICE_TEMPLATE))
                        .toList()),
                new PodAdmission(Map.of()),
                Map.of());
    }

    static AdmissionDefaults in(AdmissionContext namespace) {
        var ranges = new HashMap<String, LimitRangeFacts>();
        for (KubeObject object : namespace.all(GroupKind.LIMIT_RANGE)) {
            if (object.facts() instanceof LimitRangeFacts range) {
                ranges.put(object.meta().name(), range);
            }
        }
        return new AdmissionDefaults(namespace, new PodAdmission(ranges), namespace.quotas());
    }

    public Admitted pod(PodSpec written) {
        return pods.computeIfAbsent(written, this::admit);
    }

    /** Whether any pod may be stored otherwise than it is written. */
    boolean addAnything() {
        return !cluster.all(GroupKind.LIMIT_RANGE).isEmpty()
                || usual(PRIORITY_CLASS) != null
                || !cluster.all(RUNTIME_CLASS).isEmpty();
    }

    PodSpec stored(PodSpec written) {
        PodSpec pod = admission.defaulted(written);
        Map<String, Quantity> overhead =
                runtimeClassOf(pod).map(ClassFacts::overhead).orElse(pod.overhead());
        return pod.withOverhead(overhead)
                .scheduled(pod.priorityClassName() == null ? usual(PRIORITY_CLASS) : null, null, false);
    }

    Admitted claim(ClaimFacts claim) {
        Volume volume = claim.volume();
        return volume == null
                ? new Admitted(
                        claim.amount(),
                        QuotaUse.ofClaim(claim.quotaClass(), claim.amount().plus(otherKeysOf(claim.amount()))),
                        List.of())
                : volume(volume);
    }

    Admitted volume(Volume written) {
        Amount amount = written.orOfClass(
                        written.storageClass() == null && !written.classless() ? usual(STORAGE_CLASS) : null)
                .amount();
        return new Admitted(
                amount,
                QuotaUse.ofClaim(PodClass.ofClaim(written.attributeClasses()), amount),
                admission.refusals(written.size()));
    }

    List<String> notConsidered() {
        var notes = new ArrayList<>(unknown);
        if (admission.hasConflictingDefaults()) {
            notes.add(
                    "that the LimitRanges' defaults disagree: Kubernetes may take either, and this took the first by name");
        }
        return notes;
    }

    /** The devices of these are in no amount. */
    public List<String> missingTemplates() {
        return missingTemplates.stream()
                .map(name -> "the devices of ResourceClaimTemplate " + name + ", which is not at hand")
                .toList();
    }

    private Admitted admit(PodSpec written) {
        PodSpec pod = stored(written);
        PodCharge charge = PodCharge.asStored(pod);
        var refusals = new ArrayList<>(admission.refusals(pod, quotas));
        requireClass(PRIORITY_CLASS, written.priorityClassName(), refusals);
        requireClass(RUNTIME_CLASS, written.allExtras().runtimeClass(), refusals);
        if (!written.overhead().isEmpty() && !written.overhead().equals(pod.overhead())) {
            refusals.add("its overhead is not that of its RuntimeClass");
        }
        var all = new Admitted(
                charge.amount(),
                QuotaUse.ofStoredPod(PodClass.of(pod, null), charge.amount(), QuotaKeys.roundedUp(charge.total()))
                        .plus(QuotaUse.ofClaim(PodClass.ofClaim(List.of()), otherKeysOf(charge.amount()))),
                refusals);
        for (Volume volume : pod.allExtras().volumes()) {
            all = all.plus(volume(volume)).plus(counted(VOLUME_CLAIM));
        }
        for (String name : pod.allExtras().deviceTemplates()) {
            Facts template =
                    cluster.find(DEVICE_TEMPLATE, name).map(KubeObject::facts).orElse(null);
            if (template instanceof ClaimFacts claim) {
                all = all.plus(claim(claim));
            } else {
                missingTemplates.add(name);
            }
            all = all.plus(counted(DEVICE_CLAIM));
        }
        return all;
    }

    /** So many pods that have ended, and are still stored. */
    QuotaUse ended(PodSpec written, long count) {
        return count == 0
                ? QuotaUse.NONE
                : QuotaUse.ofStoredPod(PodClass.of(stored(written), null), Amount.NONE, Amount.NONE)
                        .times(count);
    }

    /** Kueue gives a container the LimitRanges' requests before it looks at its limits, as the API server does not. */
    Amount queued(PodSpec written) {
        return KueueFamily.requestsOf(stored(admission.withRanges(written)));
    }

    /** A class's devices go by up to three keys, and a quota charges them under all, however they were asked for. */
    private Amount otherKeysOf(Amount asked) {
        var classes = new TreeMap<String, Optional<String>>();
        asked.asMap().keySet().forEach(key -> {
            if (key.endsWith(ClaimFacts.DEVICES) || key.contains(QuotaKeys.DEVICES_OF_CLASS)) {
                classes.put(key.replace(ClaimFacts.DEVICES, "").replaceFirst(".*/", ""), Optional.empty());
            }
        });
        cluster.all(ClusterFamily.DEVICE_CLASS)
                .forEach(one -> classes.put(one.meta().name(), classOf(one).map(ClassFacts::extendedResource)));
        Amount others = Amount.NONE;
        for (var one : classes.entrySet()) {
            List<String> keys = Stream.concat(
                            Stream.of(
                                    one.getKey() + ClaimFacts.DEVICES,
                                    "requests." + QuotaKeys.DEVICES_OF_CLASS + one.getKey()),
                            one.getValue().map(name -> "requests." + name).stream())
                    .distinct()
                    .toList();
            BigInteger devices = keys.stream().map(asked::get).reduce(BigInteger.ZERO, BigInteger::add);
            others = others.plus(Amount.of(
                    keys.stream().collect(Collectors.toMap(key -> key, key -> devices.subtract(asked.get(key))))));
        }
        return others;
    }

    static Admitted counted(GroupKind kind) {
        return new Admitted(Amount.NONE, QuotaUse.ofObjects(Kinds.oneOf(kind)), List.of());
    }

    private Optional<ClassFacts> runtimeClassOf(PodSpec pod) {
        return Optional.ofNullable(pod.allExtras().runtimeClass())
                .flatMap(name -> cluster.find(RUNTIME_CLASS, name))
                .flatMap(AdmissionDefaults::classOf);
    }

    private void requireClass(GroupKind kind, @Nullable String name, List<String> refusals) {
        if (name != null && cluster.find(kind, name).isEmpty()) {
            if (cluster.hasAll(kind)) {
                refusals.add("there is no " + kind.kind() + " " + name);
            } else {
                unknown.add("the " + kind.kind() + " " + name + ", which is not known here");
            }
        }
    }

    /** Of several defaults, Kubernetes takes the lowest priority, and the newest StorageClass. */
    private @Nullable String usual(GroupKind kind) {
        if (!cluster.hasAll(kind)) {
            unknown.add("a default " + kind.kind());
        }
        return usualClasses
                .computeIfAbsent(
                        kind,
                        wanted -> cluster.all(wanted).stream()
                                .filter(one ->
                                        classOf(one).filter(ClassFacts::usual).isPresent())
                                .min(Comparator.comparing((KubeObject one) -> classOf(one)
                                                .map(ClassFacts::priority)
                                                .orElse(0L))
                                        .thenComparing(
                                                one -> requireNonNullElse(
                                                        one.meta().creationTimestamp(), Instant.EPOCH),
                                                Comparator.reverseOrder()))
                                .map(one -> one.meta().name()))
                .orElse(null);
    }

    private static Optional<ClassFacts> classOf(KubeObject object) {
        return object.facts() instanceof ClassFacts facts ? Optional.of(facts) : Optional.empty();
    }
}
