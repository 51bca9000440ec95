package io.podledger.aggregate.live;

import io.podledger.kinds.spi.Holding;
import io.podledger.model.facts.Meta;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod or a claim, and what its own labels say.
 *
 * @param defines it is its application's own object
 */
public record Holder(Meta meta, Holding holding, @Nullable String team, Map<String, String> labels, boolean defines) {

    /** The UID of its application's object, where the log gives it. */
    public @Nullable String statedRun() {
        if (defines) {
            return meta.uid();
        }
        for (Meta.Owner owner : meta.owners()) {
            if (owner.uid() != null
                    && owner.partOf() == null
                    && owner.application().equals(holding.application())) {
                return owner.uid();
            }
        }
        return null;
    }
}
