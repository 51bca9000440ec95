package io.podledger.kinds.pod;

import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Quantity;
import io.podledger.model.amount.Sums;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import io.podledger.model.facts.Resources;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The parts of cards that KAI, Run:ai and HAMi give a pod, of which Kubernetes counts none or a whole one. */
final class GpuFractions {
    private static final String GPU = "nvidia.com/gpu";
    private static final String CORES = "nvidia.com/gpucores";
    private static final String MEMORY = "nvidia.com/gpumem";
    private static final String MEMORY_PERCENT = "nvidia.com/gpumem-percentage";
    private static final long WHOLE = 100;

    private GpuFractions() {}

    static Amount billed(Meta meta, PodSpec spec, Amount held) {
        Map<String, String> said = meta.annotations();
        if (held.get(Gpus.NVIDIA).signum() == 0) {
            return said.containsKey("gpu-fraction") || said.containsKey("gpu-memory")
                    ? byAnnotations(said)
                    : Amount.NONE;
        }
        // Their scheduler's own pod keeps the card for those that share it.
        return meta.labels().containsKey("runai-gpu-group") && meta.namespace().endsWith("-reservation")
                ? Billed.less(held.only(Gpus.NVIDIA::equals))
                : spec.containers().stream()
                        .map(container -> byHami(container.resources()))
                        .reduce(Amount.NONE, Amount::plus);
    }

    private static Amount byAnnotations(Map<String, String> said) {
        String fraction = said.getOrDefault("gpu-fraction", "");
        String devices = said.getOrDefault("gpu-fraction-num-devices", "1");
        long count = devices.matches("[1-9]\\d{0,2}") ? Long.parseLong(devices) : 1;
        return fraction.matches("0?\\.\\d{1,20}|1(\\.0*)?")
                ? Amount.of(
                        Billed.MILLIGPUS,
                        new BigDecimal(fraction)
                                .multiply(BigDecimal.valueOf(1000 * count))
                                .setScale(0, RoundingMode.HALF_EVEN)
                                .longValue())
                : Amount.of(Billed.UNTOLD_GPUS, count);
    }

    /** The larger of its shares of the cores and of the memory. A size in MiB says nothing of a share. */
    private static Amount byHami(Resources resources) {
        ToLongFunction<String> asked = name -> Sums.bounded(resources
                .requests()
                .getOrDefault(name, resources.limits().getOrDefault(name, Quantity.ZERO))
                .units());
        long percent = Math.min(WHOLE, Math.max(asked.applyAsLong(CORES), asked.applyAsLong(MEMORY_PERCENT)));
        Amount count = Amount.of(Gpus.NVIDIA, asked.applyAsLong(GPU));
        if (count.isEmpty() || (percent == 0 && asked.applyAsLong(MEMORY) == 0)) {
            return Amount.NONE;
        }
        return Billed.less(count)
                .plus(Amount.of(percent == 0 ? Billed.UNTOLD_GPUS : Billed.MILLIGPUS, asked.applyAsLong(GPU))
                        .times(percent == 0 ? 1 : 10 * percent));
    }
}
