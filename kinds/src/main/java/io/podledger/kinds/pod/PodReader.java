package io.podledger.kinds.pod;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Cause;
import io.podledger.model.facts.PodFacts;
import io.podledger.model.facts.PodSpec;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class PodReader {
    private static final List<String> NOT_SCHEDULED = List.of("Unschedulable", "SchedulingGated");
    private static final List<String> WAITING_IN_VAIN =
            List.of("CrashLoopBackOff", "ImagePullBackOff", "CreateContainerConfigError");

    private static final Pattern OFFENDER =
            Pattern.compile("Container ([a-z0-9-]{1,63}) was using (\\d{1,9}(?:[KMG]i)?|\\d{1,15}),");
    private static final int MOST_OFFENDERS = 32;

    private PodReader() {}

    static PodFacts read(Field pod) {
        // Every pod that exists has tolerations, which would only lengthen its events.
        PodSpec spec = pod.json().has("status")
                ? PodSpecReader.read(pod.get("spec"), null)
                : PodSpecReader.read(pod.get("spec"));
        if (spec.containers().isEmpty()) {
            throw pod.get("spec").get("containers").problem("is missing");
        }
        Field status = pod.get("status");
        boolean infeasible = status.get("conditions").items().stream()
                .anyMatch(condition -> condition.get("type").text("").equals("PodResizePending")
                        && condition.get("reason").text("").equals("Infeasible"));
        Map<String, Long> evicted = evicted(status);
        Map<String, PodFacts.Exit> exits = exits(status);
        return new PodFacts(
                spec,
                pod.get("spec").get("nodeName").text(),
                status.get("phase").fact("Pending"),
                status.get("reason").reason(),
                status.get("qosClass").text(),
                status.get("startTime").time(),
                infeasible,
                resized(spec, status, infeasible),
                exits,
                ready(status),
                oomKills(status, evicted.keySet()),
                scheduledAt(status),
                stuck(status),
                null,
                evicted,
                stoppedAt(status, exits.values()),
                disruption(status));
    }

    private static @Nullable Instant stoppedAt(Field status, Collection<PodFacts.Exit> exits) {
        if (!Set.of("Succeeded", "Failed").contains(status.get("phase").text(""))) {
            return null;
        }
        Stream<Field> sidecars = status.get("initContainerStatuses").items().stream()
                .map(container -> container.get("state").get("terminated").get("finishedAt"));
        Stream<Field> sandbox = status.get("conditions").items().stream()
                .filter(condition -> condition.get("type").text("").equals("PodReadyToStartContainers")
                        && condition.get("status").text("").equals("False"))
                .map(condition -> condition.get("lastTransitionTime"));
        // With no exit of an app container, those times are of its start: a pod that is lost with its node keeps them.
        Instant exited = PodRules.lastOf(exits);
        return exited == null
                ? null
                : Stream.concat(sidecars, sandbox)
                        .map(Field::time)
                        .filter(time -> time != null && time.isAfter(exited))
                        .max(Comparator.naturalOrder())
                        .orElse(null);
    }

    private static @Nullable Cause disruption(Field status) {
        for (Field condition : status.get("conditions").items()) {
            if (condition.get("type").text("").equals("DisruptionTarget")
                    && condition.get("status").text("").equals("True")) {
                return Cause.stated(
                        requireNonNullElse(condition.get("reason").reason(), "Disrupted"),
                        condition.get("lastTransitionTime").time());
            }
        }
        return null;
    }

    private static @Nullable String stuck(Field status) {
        for (JsonNode condition : status.get("conditions").json()) {
            int known = NOT_SCHEDULED.indexOf(condition.path("reason").asText());
            if (known >= 0) {
                return NOT_SCHEDULED.get(known);
            }
        }
        for (String list : List.of("initContainerStatuses", "containerStatuses")) {
            for (JsonNode container : status.get(list).json()) {
                int known = WAITING_IN_VAIN.indexOf(
                        container.path("state").path("waiting").path("reason").asText());
                if (known >= 0) {
                    return WAITING_IN_VAIN.get(known);
                }
            }
        }
        return null;
    }

    private static @Nullable Instant scheduledAt(Field status) {
        return status.get("conditions").items().stream()
                .filter(condition -> condition.get("type").text("").equals("PodScheduled")
                        && condition.get("status").text("").equals("True"))
                .findFirst()
                .map(condition -> condition.get("lastTransitionTime").time())
                .filter(time -> !time.equals(status.get("startTime").time()))
                .orElse(null);
    }

    private static PodFacts.@Nullable Ready ready(Field status) {
        return status.get("conditions").items().stream()
                .filter(condition -> condition.get("type").text("").equals("Ready"))
                .findFirst()
                .map(condition -> new PodFacts.Ready(
                        condition.get("status").fact("Unknown"),
                        condition.get("lastTransitionTime").time()))
                .orElse(null);
    }

    /** VPA reads the same figures from the kubelet's event. */
    private static Map<String, Long> evicted(Field status) {
        String message = status.get("reason").text("").equals("Evicted")
                ? status.get("message").text("")
                : "";
        return !message.startsWith("The node was low on resource: memory")
                ? Map.of()
                : OFFENDER.matcher(message)
                        .results()
                        .limit(MOST_OFFENDERS)
                        .collect(Collectors.toMap(
                                found -> found.group(1),
                                found -> Quantity.parse(found.group(2)).units().longValue(),
                                Math::max));
    }

    private static Map<String, Instant> oomKills(Field status, Set<String> evicted) {
        var kills = new HashMap<String, Instant>();
        for (Field condition :
                evicted.isEmpty() ? List.<Field>of() : status.get("conditions").items()) {
            Instant time = condition.get("type").text("").equals("DisruptionTarget")
                    ? condition.get("lastTransitionTime").time()
                    : null;
            if (time != null) {
                evicted.forEach(container -> kills.put(container, time));
            }
        }
        for (Field container : status.get("containerStatuses").items()) {
            for (String state : List.of("lastState", "state")) {
                Field terminated = container.get(state).get("terminated");
                Instant time = terminated.get("reason").text("").equals("OOMKilled")
                        ? terminated.get("finishedAt").time()
                        : null;
                if (time != null) {
                    kills.put(container.get("name").fact(""), time);
                }
            }
        }
        return Map.copyOf(kills);
    }

    private static Map<String, PodFacts.Enacted> resized(PodSpec spec, Field status, boolean infeasible) {
        var resized = new HashMap<String, PodFacts.Enacted>();
        for (String list : List.of("containerStatuses", "initContainerStatuses")) {
            for (Field container : status.get(list).items()) {
                if (container.get("resources").isPresent()) {
                    resized.put(
                            container.get("name").fact(""),
                            new PodFacts.Enacted(
                                    PodSpecReader.resources(container.get("resources")),
                                    container.get("allocatedResources").quantities()));
                }
            }
        }
        if (!infeasible) {
            // Nearly every running container repeats its spec in its status, which says nothing new.
            spec.allContainers()
                    .forEach(container -> resized.remove(
                            container.name(),
                            new PodFacts.Enacted(
                                    container.resources(), container.resources().requests())));
        }
        return Map.copyOf(resized);
    }

    private static Map<String, PodFacts.Exit> exits(Field status) {
        var exits = new HashMap<String, PodFacts.Exit>();
        for (Field container : status.get("containerStatuses").items()) {
            Field terminated = container.get("state").get("terminated");
            if (terminated.isPresent()) {
                exits.put(
                        container.get("name").fact(""),
                        new PodFacts.Exit(
                                terminated.get("exitCode").integer(0),
                                terminated.get("reason").reason(),
                                terminated.get("finishedAt").time()));
            }
        }
        return Map.copyOf(exits);
    }
}
