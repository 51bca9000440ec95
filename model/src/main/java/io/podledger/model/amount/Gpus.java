package io.podledger.model.amount;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What counts as a GPU. */
public final class Gpus {
    /** NVIDIA cuts a GPU into at most so many slices of compute. */
    public static final int SLICES = 7;

    public static final String NVIDIA = "requests.nvidia.com/gpu";

    /** Of one card, in a unit in which the usual slices and replicas are whole. */
    public static final BigInteger PARTS = BigInteger.valueOf(4L * 720_720 * 10_000_000);

    /** In a sum: the parts of cards by which it differs from what its other keys' names say. It is never shown. */
    public static final String CORRECTION = "cards.correction";

    /** Before a key, in a node's amount: how many of it the device plugin offers for each device. */
    public static final String REPLICAS = "replicas.";

    private static final String BY_DRA = "gpu.nvidia.com.deviceclass.resource.k8s.io/devices";
    private static final Pattern MIG = Pattern.compile("requests\\.nvidia\\.com/mig-([1-7])g\\..*");

    private Gpus() {}

    /** How many sevenths of one a unit of that key is, by its name alone. */
    public static int seventhsIn(String key) {
        if (!key.contains("/mig-")) {
            return (key.endsWith("/gpu") && key.startsWith("requests.")) || key.equals(BY_DRA) ? SLICES : 0;
        }
        Matcher slice = MIG.matcher(key);
        return slice.matches() ? Integer.parseInt(slice.group(1)) : 0;
    }

    public static boolean isAPartOfNvidias(String key) {
        return key.equals(CORRECTION) || key.startsWith(NVIDIA) || key.startsWith("requests.nvidia.com/mig-");
    }

    public static BigInteger partsIn(Amount amount) {
        return seventhsIn(amount)
                .multiply(PARTS)
                .divide(BigInteger.valueOf(SLICES))
                .add(amount.get(CORRECTION));
    }

    private static BigInteger seventhsIn(Amount amount) {
        return amount.asMap().entrySet().stream()
                .map(entry -> entry.getValue().multiply(BigInteger.valueOf(seventhsIn(entry.getKey()))))
                .reduce(BigInteger.ZERO, BigInteger::add);
    }
}
