package io.podledger.model.rules;

import io.podledger.model.Amount;
import io.podledger.model.Quantity;
import io.podledger.model.facts.Resources;
import java.math.BigInteger;
import java.util.Set;
import java.util.TreeMap;

/** Turns resources into the keys under which ResourceQuota counts them. */
public final class QuotaKeys {
    private static final Set<String> WITH_LIMITS = Set.of(Resources.CPU, Resources.MEMORY, "ephemeral-storage");

    private QuotaKeys() {}

    public static Amount amountOf(Resources resources) {
        var values = new TreeMap<String, BigInteger>();
        resources.requests().forEach((name, quantity) -> {
            if (WITH_LIMITS.contains(name) || isHugePages(name) || isExtended(name)) {
                values.put(key("requests.", name), integer(name, quantity));
            }
        });
        resources.limits().forEach((name, quantity) -> {
            if (WITH_LIMITS.contains(name)) {
                values.put(key("limits.", name), integer(name, quantity));
            }
        });
        return Amount.of(values);
    }

    static boolean isHugePages(String resource) {
        return resource.startsWith("hugepages-");
    }

    private static boolean isExtended(String resource) {
        return resource.contains("/") && !resource.contains("kubernetes.io/") && !resource.startsWith("requests.");
    }

    private static String key(String prefix, String resource) {
        return prefix + (resource.equals(Resources.CPU) ? "millicpu" : resource);
    }

    private static BigInteger integer(String resource, Quantity quantity) {
        return resource.equals(Resources.CPU) ? quantity.millis() : quantity.units();
    }
}
