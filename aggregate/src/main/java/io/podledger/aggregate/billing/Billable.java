package io.podledger.aggregate.billing;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Units;
import io.podledger.model.facts.Resources;
import io.podledger.model.facts.Volume;
import org.jspecify.annotations.Nullable;

/** Which of an amount's keys cost money, and what a prices file calls them. */
public final class Billable {
    public static final String STORAGE = "storage";

    private static final String REQUESTS = "requests.";
    private static final String DEVICES = ".deviceclass.resource.k8s.io/devices";

    private Billable() {}

    /** Null for a key that only counts or limits, or that repeats a part of another. */
    public static @Nullable String resourceOf(String key) {
        return key.startsWith(REQUESTS) ? Units.name(key) : key.endsWith(DEVICES) ? key : null;
    }

    public static String keyOf(String resource) {
        return resource.equals(Resources.CPU)
                ? Amount.CPU
                : resource.endsWith(DEVICES) ? resource : REQUESTS + resource;
    }

    /** As opposed to what claims hold. */
    public static boolean isOnNodes(String resource) {
        return !resource.equals(STORAGE) && !resource.endsWith(DEVICES);
    }

    /** The part of an amount that nodes supply. */
    public static Amount onNodes(Amount amount) {
        return amount.only(key -> key.startsWith(REQUESTS) && !key.equals(Volume.STORAGE));
    }

    /** Nodes offer much else that nobody pays for apart: disk, huge pages, network interfaces. */
    public static boolean isCompute(String key) {
        return key.equals(Amount.CPU) || key.equals(Amount.MEMORY) || Gpus.seventhsIn(key) > 0;
    }
}
