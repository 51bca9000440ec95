package io.podledger.kinds.autoscaler;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.amount.Sums;
import io.podledger.model.event.PodSample;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The two resources that are sampled. Cpu counts in millicores, and memory in bytes. */
public enum ScaledResource {
    CPU,
    MEMORY;

    /** Its key in an amount. */
    public String key() {
        return this == CPU ? Amount.CPU : Amount.MEMORY;
    }

    public long of(Quantity quantity) {
        return Sums.bounded(this == CPU ? quantity.millis() : quantity.units());
    }

    /** Zero where it is not set. */
    public long of(Map<String, Quantity> quantities) {
        return of(quantities.getOrDefault(toString(), Quantity.ZERO));
    }

    public @Nullable Long usedBy(PodSample.Part container) {
        Long nanocores = container.nanocores();
        return this == MEMORY ? container.bytes() : nanocores == null ? null : Long.valueOf(Sums.millicores(nanocores));
    }

    public long podMinimum() {
        return this == CPU ? 25 : 250 << 20;
    }

    /** Its name in Kubernetes. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
