package io.podledger.model.amount;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The keys that a span has where its bill is not what Kubernetes counts. They are in no figure but cost and GPU-hours. */
public final class Billed {
    /** Before a key: so much more of it is billed. */
    public static final String MORE = "billed.";
    /** Before a key: so much of it is not billed. */
    public static final String LESS = "unbilled.";
    /** Thousandths of physical cards. */
    public static final String MILLIGPUS = "billed.milligpus";
    /** Parts of cards whose size nothing tells. */
    public static final String UNTOLD_GPUS = "billed.untold-gpus";

    private Billed() {}

    public static boolean isKey(String key) {
        return key.startsWith(MORE) || key.startsWith(LESS);
    }

    /** As Kubernetes counts it. */
    public static Amount counted(Amount amount) {
        for (int i = 0; i < amount.size(); i++) {
            if (isKey(amount.keyAt(i))) {
                return amount.only(key -> !isKey(key));
            }
        }
        return amount;
    }

    /** As it is billed. Of this class's keys it has only the two for GPUs. */
    public static Amount applied(Amount amount) {
        Amount billed = counted(amount);
        if (billed.size() == amount.size()) {
            return amount;
        }
        var changes = new HashMap<String, BigInteger>();
        amount.only(Billed::isKey)
                .asMap()
                .forEach((key, value) -> changes.merge(
                        key.equals(MILLIGPUS) || key.equals(UNTOLD_GPUS) ? key : key.substring(key.indexOf('.') + 1),
                        key.startsWith(LESS) ? value.negate() : value,
                        BigInteger::add));
        return billed.plus(Amount.of(changes));
    }

    public static Amount more(Amount amount) {
        return prefixed(MORE, amount);
    }

    public static Amount less(Amount amount) {
        return prefixed(LESS, amount);
    }

    private static Amount prefixed(String prefix, Amount amount) {
        return Amount.of(amount.asMap().entrySet().stream()
                .collect(Collectors.toMap(entry -> prefix + entry.getKey(), Map.Entry::getValue)));
    }
}
