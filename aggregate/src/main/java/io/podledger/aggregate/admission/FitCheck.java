package io.podledger.aggregate.admission;

import static java.util.Objects.requireNonNull;

import io.podledger.kinds.chart.Hook;
import io.podledger.kinds.chart.Installation;
import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.OtherFacts;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One question about room in a namespace: whether an input, installed as Helm or kubectl would, is admitted at every step. */
public final class FitCheck {

    /**
     * What one manifest would take.
     *
     * @param objects those that it adds, by the keys that count them
     */
    public record Share(KubeObject manifest, Declared declared, Amount objects) {}

    private final MomentCheck main;

    /** The first that does not fit, or else the first that may not, or else the one that has the first manifest. */
    private final MomentCheck deciding;

    private final FitAnswer answer;

    public FitCheck(AdmissionContext namespace, List<KubeObject> manifests) {
        Predicate<KubeObject> here = one -> one.meta().namespace().equals(namespace.name())
                || Kinds.has(one.kind(), Trait.CLUSTER_SCOPED)
                || OtherFacts.isNotUnderstood(one);
        boolean upgrade = manifests.stream()
                .anyMatch(one -> Kinds.takesRoom(one)
                        && Hook.of(one).isEmpty()
                        && namespace.find(one.kind(), one.meta().name()).isPresent());
        var installation = Installation.of(manifests.stream().filter(here).toList(), upgrade);
        var checks = new LinkedHashMap<Installation.Moment, MomentCheck>();
        installation.moments().forEach(moment -> checks.put(moment, new MomentCheck(namespace, moment, upgrade)));
        main = requireNonNull(checks.get(installation.main()));
        Installation.Moment worst = Collections.min(
                checks.keySet(),
                Comparator.comparing(
                                (Installation.Moment moment) -> requireNonNull(checks.get(moment))
                                        .answer()
                                        .trial()
                                        .verdict()
                                        .severity(),
                                Comparator.reverseOrder())
                        .thenComparing(moment ->
                                requireNonNull(checks.get(moment)).answer().fits()
                                        && (moment.hook() != null
                                                || moment.present().stream().noneMatch(Kinds::takesRoom))));
        deciding = requireNonNull(checks.get(worst));
        KubeObject hook = worst.hook();
        answer = (hook == null
                        ? deciding.answer()
                        : deciding.answer()
                                .during("with its " + worst.phase() + " hook "
                                        + hook.meta().name()))
                .alsoSizing(checks.values().stream()
                        .flatMap(check -> check.answer().podSets().stream())
                        .toList())
                .noting(Stream.concat(
                                installation.skipped().stream()
                                        .map(one -> "the hook " + one.reference() + ", which no "
                                                + installation.main().phase() + " makes"),
                                manifests.stream()
                                        .filter(here.negate())
                                        .map(one -> one.reference() + ", which is for another namespace"))
                        .toList());
    }

    /** Without the largest holders, which take a look at every application. */
    public FitAnswer answer() {
        return answer;
    }

    public FitAnswer withHolders() {
        return deciding.withHolders(answer);
    }

    /** For manifests that fit. */
    public List<Share> shares() {
        return main.shares();
    }
}
