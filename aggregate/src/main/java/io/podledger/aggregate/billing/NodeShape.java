package io.podledger.aggregate.billing;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Gpus;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a node of a class offers: the most of each key, where the nodes differ. It is empty where none is known. */
record NodeShape(@Nullable String nodeClass, Amount offered) {
    private static final String RENAMED = ".shared";
    /** The strategy "single", and GKE, offer slices under the name of a whole card. */
    private static final Pattern SLICED = Pattern.compile("(?:-MIG-|gke-gpu-partition-size=)([1-7])g\\.");

    private static final Pattern OF_FOUR_SLICES = Pattern.compile("(?i)\\bA30\\b");

    /** How many {@link Gpus#PARTS} of a card a unit of that key is. Null where that cannot be told. */
    @Nullable
    BigInteger partsIn(String key) {
        if (key.equals(Billed.MILLIGPUS)) {
            return Gpus.PARTS.divide(BigInteger.valueOf(1000));
        }
        String labels = requireNonNullElse(nodeClass, "");
        String plain = key.endsWith(RENAMED) ? key.substring(0, key.length() - RENAMED.length()) : key;
        Matcher sliced = SLICED.matcher(labels);
        int slices =
                plain.equals(Gpus.NVIDIA) && sliced.find() ? Integer.parseInt(sliced.group(1)) : Gpus.seventhsIn(plain);
        BigInteger replicas = offered.get(Gpus.REPLICAS + key);
        if (key.equals(Billed.UNTOLD_GPUS)
                || (slices > 0
                        && replicas.signum() == 0
                        && (!plain.equals(key) || (key.equals(Gpus.NVIDIA) && labels.contains("-SHARED"))))) {
            return null;
        }
        int ofACard = slices < Gpus.SLICES && OF_FOUR_SLICES.matcher(labels).find() ? 4 : Gpus.SLICES;
        return Gpus.PARTS
                .multiply(BigInteger.valueOf(slices))
                .divide(replicas.max(BigInteger.ONE).multiply(BigInteger.valueOf(ofACard)));
    }

    /** A device that DRA backs is not the node's, and a virtual node has nothing. */
    boolean supplies(String key) {
        return offered.isEmpty()
                || offered.get(Billed.isKey(key) && key.contains("gpu") ? Gpus.NVIDIA : key)
                                .signum()
                        > 0;
    }
}
