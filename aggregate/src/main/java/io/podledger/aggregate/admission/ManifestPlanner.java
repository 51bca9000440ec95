package io.podledger.aggregate.admission;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.admission.AdmissionDefaults.Admitted;
import io.podledger.kinds.autoscaler.HpaFacts;
import io.podledger.kinds.chart.Hook;
import io.podledger.kinds.claim.ClaimFacts;
import io.podledger.kinds.claim.ClaimFamily;
import io.podledger.kinds.cluster.ClusterFamily;
import io.podledger.kinds.cluster.NodeFacts;
import io.podledger.kinds.job.JobFacts;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.kinds.workload.Rollout;
import io.podledger.kinds.workload.WorkloadFacts;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.ProblemException;
import io.podledger.model.amount.Amount;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Placement;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Volume;
import io.podledger.model.quota.PodDefaults;
import io.podledger.model.quota.QuotaUse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out what applying a manifest would come to, beside what the namespace has of that name. */
final class ManifestPlanner {
    private static final String REPLICA_SETS = "count/replicasets.apps";

    private final AdmissionContext namespace;
    private final AdmissionDefaults defaults;
    private final Function<AdmissionContext.Member, QuotaUse> useOf;

    ManifestPlanner(
            AdmissionContext namespace, AdmissionDefaults defaults, Function<AdmissionContext.Member, QuotaUse> useOf) {
        this.namespace = namespace;
        this.defaults = defaults;
        this.useOf = useOf;
    }

    /** Throws ProblemException if it is not valid, or its size cannot be known. */
    ManifestPlan plan(KubeObject manifest) {
        AppRef name = AppRef.of(manifest.kind(), manifest.meta().name());
        KubeObject live = namespace.find(manifest.kind(), name.name()).orElse(null);
        Admitted itself = live == null ? AdmissionDefaults.counted(manifest.kind()) : Admitted.NOTHING;
        Holding held = live == null ? null : Kinds.contributionOf(live).holding();
        QuotaUse replaced = held == null ? useOfTree(name) : held.quotaUse();
        if (manifest.facts() instanceof ClaimFacts claim) {
            Admitted asked = defaults.claim(claim);
            return new ManifestPlan(name, Submission.of(), List.of(), asked.plus(itself), replaced, List.of());
        }
        // Helm deletes a hook's namesake first, so nothing of that stays done.
        KubeObject applied = Hook.of(manifest).isPresent() ? manifest : Kinds.applied(live, manifest);
        WorkloadFacts was = live != null && live.facts() instanceof WorkloadFacts facts ? facts : null;
        if (applied.facts() instanceof WorkloadFacts daemons && applied.kind().equals(GroupKind.DAEMON_SET)) {
            return workload(
                    name,
                    daemons.scaledTo(
                            nodesFor(PodSet.ofPods(daemons.template(), 1).spec().placement())),
                    was,
                    itself,
                    replaced);
        }
        Submission submission = Kinds.submitterOf(applied)
                .orElseThrow(() -> new ProblemException("", "it makes no pods"))
                .submissionOf(applied);
        if (submission.unknown() != null) {
            throw new ProblemException(Definition.UNKNOWN_SIZE, submission.unknown());
        }
        var notes = new ArrayList<>(submission.leftOut());
        if (submission.executors() != null) {
            notes.add("spark-defaults.conf, pod template files and stage-level resource profiles");
        }
        if (applied.facts() instanceof WorkloadFacts workload) {
            return workload(
                    name,
                    workload.scaledTo(
                            workload.replicas() == 0 ? 0 : Math.max(workload.replicas(), leastReplicasOf(name))),
                    was,
                    itself,
                    replaced);
        } else if (leastReplicasOf(name) > 1) {
            throw new ProblemException(Definition.UNKNOWN_SIZE, "an autoscaler decides how many replicas it has");
        }
        Submission.Run run = submission.run();
        Admitted beside = submission.claims().stream()
                .map(claim -> defaults.volume(claim).plus(AdmissionDefaults.counted(ClaimFamily.VOLUME_CLAIM)))
                .reduce(run == null ? itself : itself.plus(AdmissionDefaults.counted(run.kind())), Admitted::plus);
        return new ManifestPlan(
                        name,
                        submission,
                        List.of(),
                        submission.elsewhere() ? itself : beside,
                        run != null && run.exclusive() ? useOfRuns(name) : replaced,
                        notes)
                .adding(podsThatEnd(applied));
    }

    /** A Job keeps each pod that has succeeded, and a quota can count those. */
    private QuotaUse podsThatEnd(KubeObject object) {
        return object.facts() instanceof JobFacts job
                        && job.spec().completions() != null
                        && job.podsLeft() > 0
                        && !job.elsewhere()
                ? defaults.ended(job.spec().template().spec(), job.spec().completions() - job.podsLeft())
                : QuotaUse.NONE;
    }

    /** What the autoscalers of a workload keep at the least. */
    private long leastReplicasOf(AppRef workload) {
        return namespace.all(GroupKind.HPA).stream()
                .mapToLong(one ->
                        one.facts() instanceof HpaFacts hpa && hpa.target().equals(workload) ? hpa.minReplicas() : 0)
                .max()
                .orElse(0);
    }

    private long nodesFor(Placement pod) {
        List<KubeObject> nodes = namespace.all(ClusterFamily.NODE);
        if (nodes.isEmpty() || !namespace.follows(ClusterFamily.NODE)) {
            throw new ProblemException(
                    Definition.UNKNOWN_SIZE, "it has a pod on each node, and the nodes are not known");
        }
        return nodes.stream()
                .filter(node -> !(node.facts() instanceof NodeFacts facts) || facts.suits(node.meta(), pod))
                .count();
    }

    private ManifestPlan workload(
            AppRef name, WorkloadFacts is, @Nullable WorkloadFacts was, Admitted itself, QuotaUse replaced) {
        PodSpec pod = is.template().with(is.template().allExtras().withoutKeptVolumes());
        Rollout rollout = is.rollout();
        boolean rolls = rollout != null
                && was != null
                && was.rollout() != null
                && !(rollout.revision().equals(was.rollout().revision())
                        && PodDefaults.apply(pod).equals(PodDefaults.apply(was.template())));
        Admitted beside = itself.plus(keptClaims(name, is));
        if (rollout != null && (was == null || rolls)) {
            beside = beside.plus(new Admitted(Amount.NONE, QuotaUse.ofObjects(Amount.of(REPLICA_SETS, 1)), List.of()));
        }
        var notes = new ArrayList<String>();
        if (rollout != null && was != null && !rolls) {
            notes.add("a rollout, if its template differs in more than images, labels, resources and placement");
        }
        if (leastReplicasOf(name) > 0) {
            notes.add("the replicas that the autoscaler of " + name.name() + " adds beyond its minimum");
        }
        return new ManifestPlan(
                name,
                Submission.of(new PodSet("pod", pod, is.replicas())),
                rolls ? steps(name, is, requireNonNull(was)) : List.of(),
                beside,
                replaced,
                notes);
    }

    /** It goes a pod at a time where it must, so it is enough that the first step and the last have room. */
    private List<ManifestPlan.Step> steps(AppRef name, WorkloadFacts is, WorkloadFacts was) {
        long available = is.replicas() - requireNonNull(is.rollout()).unavailableOf(is.replicas());
        long old = Math.min(
                available,
                namespace.tree(name).stream()
                        .limit(1)
                        .mapToLong(AdmissionContext.Member::podsCovered)
                        .sum());
        if (old <= 0) {
            return List.of();
        } else if (requireNonNull(is.rollout()).doubles()) {
            return List.of(new ManifestPlan.Step(
                    "the new pods cannot stand beside the old",
                    List.of(new PodSet("old pod", was.template(), old), new PodSet("pod", is.template(), available))));
        }
        return List.of(
                new ManifestPlan.Step(
                        "the rollout cannot start",
                        List.of(new PodSet("old pod", was.template(), old), new PodSet("pod", is.template(), 1))),
                new ManifestPlan.Step(
                        "the rollout cannot finish",
                        List.of(
                                new PodSet("old pod", was.template(), 1),
                                new PodSet("pod", is.template(), available))));
    }

    /** A StatefulSet keeps every claim that it has, at its size, and makes those that it lacks. */
    private Admitted keptClaims(AppRef name, WorkloadFacts set) {
        List<Volume> templates = set.template().allExtras().volumes().stream()
                .filter(Volume::kept)
                .toList();
        List<KubeObject> claims = templates.isEmpty() ? List.of() : namespace.all(ClaimFamily.VOLUME_CLAIM);
        Admitted all = Admitted.NOTHING;
        for (Volume template : templates) {
            Pattern names = Pattern.compile(Pattern.quote(template.name() + "-" + name.name()) + "-(\\d{1,9})");
            long lacking = set.replicas();
            for (KubeObject claim : claims) {
                Matcher ordinal = names.matcher(claim.meta().name());
                Holding held = ordinal.matches() ? Kinds.contributionOf(claim).holding() : null;
                if (held != null) {
                    lacking -= Long.parseLong(ordinal.group(1)) < set.replicas() ? 1 : 0;
                    all = held.application().equals(name)
                            ? all.plus(new Admitted(held.held(), held.quotaUse(), List.of()))
                            : all;
                }
            }
            all = all.plus(defaults.volume(template)
                    .plus(AdmissionDefaults.counted(ClaimFamily.VOLUME_CLAIM))
                    .times(Math.max(0, lacking)));
        }
        return all;
    }

    private QuotaUse useOfTree(AppRef application) {
        return namespace.tree(application).stream().map(useOf).reduce(QuotaUse.NONE, QuotaUse::plus);
    }

    private QuotaUse useOfRuns(AppRef schedule) {
        return namespace.members().stream()
                .filter(member -> schedule.equals(member.parent()))
                .map(run -> useOfTree(run.application()))
                .reduce(QuotaUse.NONE, QuotaUse::plus);
    }
}
