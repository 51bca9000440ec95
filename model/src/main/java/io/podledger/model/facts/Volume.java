package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a PersistentVolumeClaim, or a template for one, asks for.
 *
 * @param name a template's, and empty for a claim
 * @param classless it says that it has no class, and so does not get the default one
 * @param kept its claims outlast their pods, as a StatefulSet's do
 */
@Stored("name storageClass classless size attributeClasses kept")
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Volume(
        @JsonInclude String name,
        @Nullable String storageClass,
        boolean classless,
        Quantity size,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> attributeClasses,
        boolean kept) {
    public static final String CLAIMS = "persistentvolumeclaims";
    public static final String STORAGE = "requests.storage";
    private static final String OF_CLASS = ".storageclass.storage.k8s.io/";

    /** Whether claims are what counts against a quota's key. */
    public static boolean countsAgainst(String key) {
        return key.equals(CLAIMS)
                || key.equals(STORAGE)
                || key.endsWith(OF_CLASS + CLAIMS)
                || key.endsWith(OF_CLASS + STORAGE);
    }

    public Volume orOfClass(@Nullable String usual) {
        return storageClass != null || classless ? this : new Volume(name, usual, false, size, attributeClasses, kept);
    }

    public Amount amount() {
        Amount all = amountUnder("");
        return storageClass == null ? all : all.plus(amountUnder(storageClass + OF_CLASS));
    }

    private Amount amountUnder(String prefix) {
        return Amount.of(Map.of(prefix + CLAIMS, BigInteger.ONE, prefix + STORAGE, size.units()));
    }
}
