package io.podledger.kinds.claim;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.Volume;
import io.podledger.model.quota.PodClass;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A claim to storage or to devices.
 *
 * @param devices how many of each class, at the worst
 * @param placed it is bound to a volume, or its devices are allocated
 * @param user the application that it was made for
 * @param capacity of its volume in bytes, where that is more than it asked for
 * @param ofARequest the scheduler made it for a request that its pod has too
 */
@Stored(tag = "ClaimFacts", value = "volume devices placed user capacity ofARequest")
@JsonTypeName("claim")
public record ClaimFacts(
        @Nullable Volume volume,
        Map<String, Long> devices,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean placed,
        @Nullable AppRef user,
        @Nullable Long capacity,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean ofARequest)
        implements Facts {
    public static final String DEVICES = ".deviceclass.resource.k8s.io/devices";

    public Amount amount() {
        return devices.entrySet().stream()
                .map(kind -> Amount.of(kind.getKey() + DEVICES, kind.getValue()))
                .reduce(volume == null ? Amount.NONE : volume.amount(), Amount::plus);
    }

    /** A provider bills the volume that it made. */
    Amount billed() {
        if (volume == null || capacity == null) {
            return ofARequest ? Billed.less(amount()) : Amount.NONE;
        }
        Amount asked = volume.amount().only(key -> key.endsWith(Volume.STORAGE));
        return Billed.more(asked.asMap().keySet().stream()
                .map(key -> Amount.of(key, capacity))
                .reduce(Amount.NONE, Amount::plus)
                .beyond(asked));
    }

    public PodClass quotaClass() {
        return PodClass.ofClaim(volume == null ? List.of() : volume.attributeClasses());
    }

    ClaimFacts usedBy(@Nullable AppRef application) {
        return new ClaimFacts(volume, devices, placed, application, capacity, ofARequest);
    }
}
