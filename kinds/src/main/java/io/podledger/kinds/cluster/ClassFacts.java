package io.podledger.kinds.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A PriorityClass, a RuntimeClass, a StorageClass or a DeviceClass.
 *
 * @param usual it is given to what names none
 * @param priority of a PriorityClass
 * @param overhead of a RuntimeClass
 * @param extendedResource another name by which pods ask for the devices of a DeviceClass
 */
@Stored(tag = "ClassFacts", value = "usual priority overhead extendedResource")
@JsonTypeName("class")
public record ClassFacts(
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean usual,
        @Nullable Long priority,
        Map<String, Quantity> overhead,
        @Nullable String extendedResource)
        implements Facts {}
