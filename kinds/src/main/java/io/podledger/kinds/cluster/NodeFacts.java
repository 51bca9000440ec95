package io.podledger.kinds.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.kinds.spi.Supply;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Gpus;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.NodeClasses;
import io.podledger.model.facts.Placement;
import io.podledger.model.facts.Resources;
import io.podledger.model.facts.Taint;
import io.podledger.model.quota.QuotaKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node. Ingest adds its class. Kubernetes' own taints come and go, and are not kept.
 *
 * @param cards how many GPUs it really has, where HAMi offers more
 */
@Stored(tag = "NodeFacts", value = "allocatable nodeClass taints cards")
@JsonTypeName("node")
public record NodeFacts(
        Map<String, Quantity> allocatable,
        @Nullable String nodeClass,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Taint> taints,
        @Nullable Long cards)
        implements Facts {
    public Supply supply(Meta node) {
        Amount offered = NodeSharing.isVirtual(node.labels())
                ? Amount.NONE
                : QuotaKeys.amountOf(new Resources(allocatable, Map.of()));
        Amount room = offered.plus(
                cards == null
                        ? NodeSharing.replicas(node.labels(), offered)
                        : Billed.less(offered.only(Gpus.NVIDIA::equals))
                                .plus(Amount.of(Billed.MILLIGPUS, 1000 * cards)));
        return new Supply(requireNonNullElse(nodeClass, NodeClasses.PLAIN), room.plus(Amount.of(Supply.NODES, 1)));
    }

    public boolean suits(Meta node, Placement pod) {
        var labels = new HashMap<>(node.labels());
        labels.put(Placement.NODE_NAME, node.name());
        return pod.selects(labels) && taints.stream().allMatch(taint -> taint.isToleratedBy(pod.tolerations()));
    }

    /** If it were empty. */
    public boolean couldHold(Resources pod) {
        return pod.requests().entrySet().stream()
                .allMatch(request ->
                        request.getValue().compareTo(allocatable.getOrDefault(request.getKey(), Quantity.ZERO)) <= 0);
    }
}
