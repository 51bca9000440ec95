package io.podledger.kinds.batch;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.Submission;
import io.podledger.model.Stored;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import io.podledger.model.facts.Volume;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.QuotaKeys;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pods that an object has at once, as its operator makes them.
 *
 * @param unknown why they cannot be known in advance; there are no groups then
 * @param leftOut what it may have beyond them
 * @param stages by their places, the groups that can be there at once; empty if all can
 * @param claims those that are made for the object, and for no one pod
 */
@Stored("groups unknown leftOut stages claims")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record BatchPods(
        List<Group> groups,
        @Nullable String unknown,
        List<String> leftOut,
        List<List<Integer>> stages,
        List<Volume> claims) {
    /** Above any operator's own limit, and so that one object's facts stay small. */
    private static final int MOST_GROUPS = 1000;

    /**
     * Pods of one template.
     *
     * @param needed how many of them it still declares: not those that are done or of a later stage, or that an autoscaler may take away
     */
    @Stored("name spec count needed")
    public record Group(String name, PodSpec spec, long count, long needed) {
        /** Throws ProblemException for a template that would make no pod. */
        public static Group of(String name, Field template, long count) {
            return ofSpec(name, template.get("spec"), count);
        }

        public static Group ofSpec(String name, Field podSpec, long count) {
            PodSpec spec = PodSpecReader.read(podSpec);
            if (spec.containers().isEmpty()) {
                throw podSpec.get("containers").problem("is missing");
            }
            return new Group(name, spec, count, count);
        }

        public Group needing(long most) {
            return new Group(name, spec, count, Math.max(0, Math.min(needed, most)));
        }

        public Group with(PodSpec changed) {
            return new Group(name, changed, count, needed);
        }

        public Group withSidecar(String container, Resources resources) {
            return with(spec.with(
                    Stream.concat(spec.containers().stream(), Stream.of(new Container(container, resources, false)))
                            .toList(),
                    spec.initContainers(),
                    spec.resources()));
        }

        /** Whether an init container with those requests would make its pods larger. */
        public boolean isSmallerThan(Resources init) {
            return count > 0
                    && !QuotaKeys.amountOf(new Resources(init.requests(), Map.of()))
                            .beyond(PodCharge.of(spec).amount())
                            .isEmpty();
        }
    }

    public static BatchPods of(List<Group> groups) {
        return groups.size() > MOST_GROUPS
                ? unknown("it has more than " + MOST_GROUPS + " sets of pods")
                : new BatchPods(groups, null, List.of(), List.of(), List.of());
    }

    public static BatchPods unknown(String why) {
        return new BatchPods(List.of(), why, List.of(), List.of(), List.of());
    }

    public BatchPods with(List<Group> others) {
        return new BatchPods(others, unknown, leftOut, stages, claims);
    }

    public BatchPods inStages(List<List<Integer>> atOnce) {
        return unknown != null ? this : new BatchPods(groups, null, leftOut, atOnce, claims);
    }

    public BatchPods claiming(List<Volume> volumes) {
        return new BatchPods(groups, unknown, leftOut, stages, volumes);
    }

    public BatchPods leavingOut(boolean applies, String what) {
        return applies
                ? new BatchPods(
                        groups,
                        unknown,
                        Stream.concat(leftOut.stream(), Stream.of(what)).toList(),
                        stages,
                        claims)
                : this;
    }

    Submission submission() {
        return new Submission(
                groups.stream()
                        .map(group -> new PodSet(group.name, group.spec, group.count))
                        .toList(),
                stages,
                claims,
                null,
                unknown,
                leftOut,
                false,
                null);
    }

    List<PodSet> needed() {
        return groups.stream()
                .map(group -> new PodSet(group.name, group.spec, group.needed))
                .toList();
    }
}
