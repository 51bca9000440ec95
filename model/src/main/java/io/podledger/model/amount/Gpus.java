package io.podledger.model.amount;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What counts as a GPU. */
public final class Gpus {
    /** NVIDIA cuts a GPU into at most so many slices of compute. */
    public static final int SLICES = 7;

    private static final Pattern MIG = Pattern.compile("requests\\.nvidia\\.com/mig-([1-7])g\\..*");

    private Gpus() {}

    /** How many sevenths of one a unit of that key is. */
    public static int seventhsIn(String key) {
        if (!key.contains("/mig-")) {
            return key.endsWith("/gpu") ? SLICES : 0;
        }
        Matcher slice = MIG.matcher(key);
        return slice.matches() ? Integer.parseInt(slice.group(1)) : 0;
    }

    public static BigInteger seventhsIn(Amount amount) {
        return amount.asMap().entrySet().stream()
                .map(entry -> entry.getValue().multiply(BigInteger.valueOf(seventhsIn(entry.getKey()))))
                .reduce(BigInteger.ZERO, BigInteger::add);
    }
}
