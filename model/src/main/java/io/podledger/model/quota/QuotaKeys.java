package io.podledger.model.quota;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Resources;
import java.math.BigInteger;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Turns resources into the keys under which ResourceQuota counts them. */
public final class QuotaKeys {
    private static final Set<String> WITH_LIMITS = Set.of(Resources.CPU, Resources.MEMORY, "ephemeral-storage");

    /** Before a DeviceClass's name, the resource by which a pod asks for its devices. */
    public static final String DEVICES_OF_CLASS = "deviceclass.resource.kubernetes.io/";

    private QuotaKeys() {}

    public static Amount amountOf(Resources resources) {
        return keyed(resources, (name, quantity) -> name.equals(Resources.CPU) ? quantity.millis() : quantity.units());
    }

    /** The thousandths of a byte by which {@link #amountOf} rounds up. */
    public static Amount roundedUp(Resources resources) {
        return keyed(
                resources,
                (name, quantity) -> name.equals(Resources.CPU)
                                || quantity.value().scale() <= 0
                        ? BigInteger.ZERO
                        : quantity.units().multiply(BigInteger.valueOf(1000)).subtract(quantity.millis()));
    }

    /** Our key for one of a quota's, which may spell {@code requests.cpu} as {@code cpu}. */
    public static String ofQuota(String name) {
        if (WITH_LIMITS.contains(name) || isHugePages(name)) {
            return key("requests.", name);
        }
        return name.equals("requests.cpu") || name.equals("limits.cpu") ? name.replace(".cpu", ".millicpu") : name;
    }

    /** Whether pods are what counts against a key, as opposed to services, say. */
    public static boolean isAboutPods(String key) {
        return key.equals(Amount.PODS)
                || key.equals(QuotaUse.STORED_PODS)
                || key.startsWith("limits.")
                || (key.startsWith("requests.") && !key.equals("requests.storage"));
    }

    /** Kubernetes accepts a quota on an extended resource by its bare name, or on its limit, and counts nothing against it. */
    public static boolean isEnforced(String key) {
        return !key.contains("/")
                || key.matches(
                        "(requests\\.|count/).*|.*\\.(storageclass\\.storage|deviceclass\\.resource)\\.k8s\\.io/.*");
    }

    /** Whether a request may be below its limit. */
    public static boolean mayBeOvercommitted(String resource) {
        return !isHugePages(resource) && !isExtended(resource);
    }

    private static Amount keyed(Resources resources, BiFunction<String, Quantity, BigInteger> value) {
        var values = new TreeMap<String, BigInteger>();
        resources.requests().forEach((name, quantity) -> {
            if (WITH_LIMITS.contains(name) || !mayBeOvercommitted(name)) {
                values.put(key("requests.", name), value.apply(name, quantity));
            }
        });
        resources.limits().forEach((name, quantity) -> {
            if (WITH_LIMITS.contains(name)) {
                values.put(key("limits.", name), value.apply(name, quantity));
            }
        });
        return Amount.of(values);
    }

    public static boolean isHugePages(String resource) {
        return resource.startsWith("hugepages-");
    }

    public static boolean isExtended(String resource) {
        return resource.startsWith(DEVICES_OF_CLASS)
                || (resource.contains("/")
                        && !resource.contains("kubernetes.io/")
                        && !resource.startsWith("requests."));
    }

    private static String key(String prefix, String resource) {
        return prefix + (resource.equals(Resources.CPU) ? "millicpu" : resource);
    }
}
