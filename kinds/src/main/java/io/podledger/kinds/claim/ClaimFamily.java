package io.podledger.kinds.claim;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.Attribution;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Join;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Timeline;
import io.podledger.kinds.spi.Trait;
import io.podledger.kinds.workload.WorkloadFacts;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.Volume;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class ClaimFamily implements KindFamily {
    public static final GroupKind VOLUME_CLAIM = GroupKind.parse("PersistentVolumeClaim");
    public static final GroupKind DEVICE_CLAIM = GroupKind.parse("ResourceClaim.resource.k8s.io");
    public static final GroupKind DEVICE_TEMPLATE = GroupKind.parse("ResourceClaimTemplate.resource.k8s.io");

    /** A StatefulSet names a claim after its template, itself and an ordinal. */
    private static final Pattern NUMBERED = Pattern.compile("(.+)-\\d+");

    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(
                claim(VOLUME_CLAIM, "persistentvolumeclaims", ClaimReader::volume)
                        .counting(Volume::countsAgainst),
                claim(DEVICE_CLAIM, "resourceclaims", ClaimReader::devices)
                        .counting(key -> key.endsWith(ClaimFacts.DEVICES))
                        .alsoIn("v1beta1", "v1beta2"),
                KindSpec.of(
                                DEVICE_TEMPLATE,
                                "v1",
                                "resourceclaimtemplates",
                                ClaimFacts.class,
                                template -> ClaimReader.devices(template.get("spec")))
                        .alsoIn("v1beta1", "v1beta2"));
    }

    private static KindSpec<ClaimFacts> claim(GroupKind kind, String plural, Function<Field, ClaimFacts> reader) {
        return KindSpec.of(kind, "v1", plural, ClaimFacts.class, reader)
                .contributing((meta, claim) -> Contribution.holding(holding(kind, meta, claim), null))
                .dated((meta, claim) -> new Timeline(
                        holding(kind, meta, claim), claim.placed() ? meta.creationTimestamp() : null, null, null))
                .joining(new Join(Set.of(GroupKind.POD, GroupKind.STATEFUL_SET), ClaimFamily::withUser))
                // A claim outlasts the pod that told whose it is.
                .succeeding((last, next) -> next.user() == null ? next.usedBy(last.user()) : next)
                .with(Trait.HOLDS)
                .with(Trait.CLAIM);
    }

    private static Holding holding(GroupKind kind, Meta meta, ClaimFacts claim) {
        AppRef application = Optional.ofNullable(claim.user())
                .or(() -> meta.controller()
                        .filter(owner -> !owner.kind().group().isEmpty())
                        .map(Meta.Owner::application))
                .orElseGet(() -> AppRef.of(kind, meta.name()));
        return new Holding(
                application,
                null,
                null,
                claim.amount(),
                claim.placed(),
                null,
                claim.quotaClass(),
                Amount.NONE,
                null,
                claim.billed());
    }

    private static KubeObject withUser(KubeObject object, Join.Others others) {
        Meta meta = object.meta();
        Optional<AppRef> user = meta.owner(GroupKind.POD)
                .flatMap(pod -> others.find(GroupKind.POD, pod.name()))
                .map(pod -> pod.facts() instanceof PodFacts facts ? Attribution.of(pod.meta(), facts.spec()) : null)
                .or(() -> statefulSetOf(meta.name(), others));
        return user.isPresent() && object.facts() instanceof ClaimFacts claim
                ? object.with(claim.usedBy(user.get()))
                : object;
    }

    private static Optional<AppRef> statefulSetOf(String claim, Join.Others others) {
        Matcher numbered = NUMBERED.matcher(claim);
        String stem = numbered.matches() ? numbered.group(1) : "";
        for (int dash = stem.indexOf('-'); dash > 0; dash = stem.indexOf('-', dash + 1)) {
            String template = stem.substring(0, dash);
            String set = stem.substring(dash + 1);
            if (others.find(GroupKind.STATEFUL_SET, set).map(KubeObject::facts).orElse(null)
                            instanceof WorkloadFacts workload
                    && workload.template().allExtras().volumes().stream()
                            .anyMatch(volume -> volume.kept() && volume.name().equals(template))) {
                return Optional.of(AppRef.of(GroupKind.STATEFUL_SET, set));
            }
        }
        return Optional.empty();
    }
}
