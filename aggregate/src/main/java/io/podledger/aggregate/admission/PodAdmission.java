package io.podledger.aggregate.admission;

import io.podledger.kinds.quota.LimitRangeFacts;
import io.podledger.model.amount.Quantity;
import io.podledger.model.amount.Units;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.facts.Resources;
import io.podledger.model.quota.PodCharge;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.PodDefaults;
import io.podledger.model.quota.QuotaKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the API server does to a new pod before it looks at any quota's headroom: defaults, and refusals. */
public final class PodAdmission {
    private final SortedMap<String, LimitRangeFacts> ranges;

    public PodAdmission(Map<String, LimitRangeFacts> ranges) {
        this.ranges = new TreeMap<>(ranges);
    }

    /** The pod as it would be stored. Its own limits stand in for missing requests before any LimitRange is asked. */
    public PodSpec defaulted(PodSpec written) {
        return withRanges(PodDefaults.apply(written));
    }

    PodSpec withRanges(PodSpec pod) {
        PodSpec spec = pod;
        for (LimitRangeFacts range : ranges.values()) {
            spec = spec.mapResources(defaults(range)::overriddenBy);
        }
        return spec;
    }

    /** Kubernetes does not say which LimitRange wins then. */
    public boolean hasConflictingDefaults() {
        List<Resources> all =
                ranges.values().stream().map(PodAdmission::defaults).toList();
        return all.stream()
                .anyMatch(one ->
                        all.stream().anyMatch(other -> !one.overriddenBy(other).equals(other.overriddenBy(one))));
    }

    /** Why a defaulted pod would be refused whatever the headroom. */
    public List<String> refusals(PodSpec pod, Map<String, QuotaFacts> quotas) {
        var refusals = new ArrayList<String>();
        pod.allContainers()
                .forEach(container -> validate("container " + container.name(), container.resources(), refusals));
        validatePodLevel(pod, refusals);
        ranges.forEach((name, range) -> range.items().forEach(item -> {
            if (item.type().equals("Pod")) {
                checkBounds(
                        "LimitRange " + name + ": the pod",
                        item,
                        PodCharge.asStored(pod).beforeOverhead(),
                        refusals);
            } else if (item.type().equals("Container")) {
                pod.allContainers()
                        .forEach(container -> checkBounds(
                                "LimitRange " + name + ": container " + container.name(),
                                item,
                                container.resources(),
                                refusals));
            }
        }));
        PodClass podClass = PodClass.of(pod, null);
        new TreeMap<>(quotas).forEach((name, quota) -> {
            if (podClass.isIn(quota) && pod.resources() == null) {
                checkStated(name, quota, pod, refusals);
            }
        });
        return refusals;
    }

    /** Why a claim of that size would be refused. */
    public List<String> refusals(Quantity storage) {
        var refusals = new ArrayList<String>();
        var asked = Map.of("storage", storage);
        ranges.forEach((name, range) -> range.items().stream()
                .filter(item -> item.type().equals("PersistentVolumeClaim"))
                .forEach(item ->
                        checkBounds("LimitRange " + name + ": a claim", item, new Resources(asked, asked), refusals)));
        return refusals;
    }

    // As the API server defaults a LimitRange itself, for one that was never applied.
    private static Resources defaults(LimitRangeFacts range) {
        Resources defaults = Resources.NONE;
        for (LimitRangeFacts.Item item : range.items()) {
            if (item.type().equals("Container")) {
                defaults = defaults.overriddenBy(new Resources(item.min(), Map.of()))
                        .overriddenBy(new Resources(item.max(), item.max()))
                        .overriddenBy(new Resources(item.defaultLimit(), item.defaultLimit()))
                        .overriddenBy(new Resources(item.defaultRequest(), Map.of()));
            }
        }
        return defaults;
    }

    private static void validate(String who, Resources resources, List<String> refusals) {
        new TreeMap<>(resources.requests()).forEach((name, request) -> {
            Quantity limit = resources.limits().get(name);
            String invalid = whyInvalid(name, request, resources);
            if (invalid != null) {
                refusals.add(who + " asks for " + name + ", which " + invalid);
            } else if (limit != null && request.compareTo(limit) > 0) {
                refusals.add(
                        who + " requests " + show(name, request) + ", more than its limit of " + show(name, limit));
            } else if (!QuotaKeys.mayBeOvercommitted(name) && !request.equals(limit)) {
                refusals.add(who + " must have a limit equal to its request for " + name);
            }
        });
    }

    private static @Nullable String whyInvalid(String name, Quantity request, Resources all) {
        if (QuotaKeys.isExtended(name)) {
            return request.value().scale() > 0 ? "comes only in whole numbers" : null;
        } else if (QuotaKeys.isHugePages(name)) {
            return all.only(Resources::isCpuOrMemory).isEmpty()
                    ? "needs cpu or memory beside it"
                    : isInPages(name, request) ? null : "comes only in whole pages";
        }
        return Resources.isCpuOrMemory(name) || name.equals("ephemeral-storage") || name.contains("kubernetes.io/")
                ? null
                : "is no resource: a device's name has a domain, as in nvidia.com/gpu";
    }

    private static boolean isInPages(String name, Quantity request) {
        try {
            return request.units()
                            .mod(Quantity.parse(name.substring(name.indexOf('-') + 1))
                                    .units())
                            .signum()
                    == 0;
        } catch (IllegalArgumentException | ArithmeticException noSize) {
            return false;
        }
    }

    private static void validatePodLevel(PodSpec pod, List<String> refusals) {
        Resources podLevel = pod.resources();
        if (podLevel == null) {
            return;
        }
        validate("the pod", podLevel, refusals);
        Map<String, Quantity> needed = PodCharge.ofContainers(pod).requests();
        new TreeMap<>(podLevel.requests()).forEach((name, request) -> {
            if (needed.getOrDefault(name, Quantity.ZERO).compareTo(request) > 0) {
                refusals.add("the pod requests " + show(name, request) + ", less than its containers do");
            }
        });
        new TreeMap<>(podLevel.limits()).forEach((name, limit) -> {
            if (pod.containers().stream()
                    .anyMatch(container -> container
                                    .resources()
                                    .limits()
                                    .getOrDefault(name, Quantity.ZERO)
                                    .compareTo(limit)
                            > 0)) {
                refusals.add("a container's limit is above the pod's limit of " + show(name, limit));
            }
        });
    }

    private static void checkBounds(String who, LimitRangeFacts.Item item, Resources resources, List<String> refusals) {
        new TreeMap<>(item.min()).forEach((name, min) -> {
            Quantity request = resources.requests().get(name);
            if (request == null
                    || request.compareTo(min) < 0
                    || resources.limits().getOrDefault(name, min).compareTo(min) < 0) {
                refusals.add(who + " must request at least " + show(name, min));
            }
        });
        new TreeMap<>(item.max()).forEach((name, max) -> {
            Quantity limit = resources.limits().get(name);
            if (limit == null
                    || limit.compareTo(max) > 0
                    || resources.requests().getOrDefault(name, max).compareTo(max) > 0) {
                refusals.add(who + " must have a limit, and a request, of at most " + show(name, max));
            }
        });
        new TreeMap<>(item.maxLimitRequestRatio()).forEach((name, ratio) -> {
            double request = resources
                    .requests()
                    .getOrDefault(name, Quantity.ZERO)
                    .millis()
                    .doubleValue();
            double limit = resources
                    .limits()
                    .getOrDefault(name, Quantity.ZERO)
                    .millis()
                    .doubleValue();
            // In doubles, as the API server does it.
            if (request == 0
                    || limit == 0
                    || limit / request * 1000 > ratio.millis().doubleValue()) {
                refusals.add(who + " must have a " + name + " limit of at most " + ratio + " times its request");
            }
        });
    }

    private static void checkStated(String name, QuotaFacts quota, PodSpec pod, List<String> refusals) {
        for (String key : new TreeSet<>(quota.hard().keySet())) {
            boolean limit = key.startsWith("limits.");
            String resource = limit || key.startsWith("requests.") ? key.substring(key.indexOf('.') + 1) : key;
            if (Resources.isCpuOrMemory(resource)) {
                pod.allContainers()
                        .filter(container -> !(limit
                                        ? container.resources().limits()
                                        : container.resources().requests())
                                .containsKey(resource))
                        .forEach(container -> refusals.add("quota " + name + " is on " + key + ", so container "
                                + container.name() + " must set a " + resource + (limit ? " limit" : " request")
                                + ", and no LimitRange gives it one"));
            }
        }
    }

    private static String show(String resource, Quantity quantity) {
        String amount = resource.equals(Resources.CPU)
                ? quantity.toString()
                : Units.human("requests." + resource, quantity.units());
        return amount + " " + resource;
    }
}
