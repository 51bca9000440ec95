package io.podledger.kinds.kueue;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.Requirement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A ClusterQueue, or a Cohort. Resources have the names that pods give them.
 *
 * @param cohort the one that it is in
 * @param namespaces selects those that may use it
 * @param closed it has no such selector, and so selects none
 * @param strict a workload that waits holds up all behind it
 * @param checked something beside quota must agree before a workload starts
 * @param avoidsBorrowing it takes a later flavor sooner than borrow in an earlier one
 * @param status absent until Kueue has written one
 */
@Stored(
        tag = "QueueFacts",
        value = "cohort groups namespaces closed strict stopped checked preempts avoidsBorrowing status")
@JsonTypeName("queue")
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record QueueFacts(
        @Nullable String cohort,
        List<ResourceGroup> groups,
        List<Requirement> namespaces,
        boolean closed,
        boolean strict,
        boolean stopped,
        boolean checked,
        boolean preempts,
        boolean avoidsBorrowing,
        @Nullable Status status)
        implements Facts {

    /** A set of pods gets all these resources from one of the flavors. */
    @Stored("resources flavors")
    public record ResourceGroup(List<String> resources, List<FlavorQuota> flavors) {}

    /** Where a limit is absent there is none. */
    @Stored("name nominal borrowingLimit lendingLimit")
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record FlavorQuota(
            String name,
            Map<String, Quantity> nominal,
            Map<String, Quantity> borrowingLimit,
            Map<String, Quantity> lendingLimit) {}

    /**
     * What Kueue says of a ClusterQueue.
     *
     * @param inactive Kueue's reason, if it admits nothing
     * @param reserved by flavor
     */
    @Stored("inactive pending reserved")
    public record Status(@Nullable String inactive, long pending, Map<String, Map<String, Quantity>> reserved) {}

    public long pending() {
        return status == null ? 0 : status.pending;
    }

    QueueFacts with(@Nullable Status other) {
        return new QueueFacts(
                cohort, groups, namespaces, closed, strict, stopped, checked, preempts, avoidsBorrowing, other);
    }
}
