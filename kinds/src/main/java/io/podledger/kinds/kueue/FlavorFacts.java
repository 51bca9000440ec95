package io.podledger.kinds.kueue;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.Placement;
import io.podledger.model.facts.Taint;
import java.util.List;
import java.util.Map;

/**
 * A ResourceFlavor.
 *
 * @param taints those that it does not itself make its pods tolerate
 * @param topological Kueue places its pods on nodes before it admits them
 */
@Stored(tag = "FlavorFacts", value = "nodeLabels taints topological")
@JsonTypeName("flavor")
public record FlavorFacts(
        Map<String, String> nodeLabels,
        List<Taint> taints,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean topological)
        implements Facts {

    /** Kueue passes over what a pod asks of labels that the flavor does not have. */
    public boolean suits(Placement pod) {
        return pod.selects(nodeLabels, nodeLabels::containsKey)
                && taints.stream().allMatch(taint -> taint.isToleratedBy(pod.tolerations()));
    }
}
