package io.podledger.aggregate.advice;

import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.StoreReader;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.kinds.autoscaler.HpaFacts;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Units;
import io.podledger.model.output.QuotaRecord;
import io.podledger.model.output.Recommendation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Why following a recommendation may not save what it says.
 *
 * @param scaledByUse an HPA goes by a share of a request that would be cut, and would make up for it with more pods
 */
public record Cautions(boolean scaledByUse, List<String> sentences) {
    public static Cautions of(Recommendation advice, StoreReader store, NamespaceKey namespace) {
        var workload = new AppRef(advice.group(), advice.kind(), advice.name());
        var sentences = new ArrayList<String>();
        for (Row<ObjectEntry> row :
                store.rows(StoreKeys.objects(namespace.cluster(), GroupKind.HPA).under(namespace.namespace()))) {
            if (row.value().object().facts() instanceof HpaFacts hpa
                    && hpa.target().equals(workload)) {
                Stream.of(ScaledResource.values())
                        .filter(resource -> advice.saving().get(resource.key()).signum() > 0
                                && hpa.metric(resource.toString())
                                        .filter(goal -> goal.averageUtilization() != null)
                                        .isPresent())
                        .forEach(resource -> sentences.add("its HPA scales by a share of the " + resource
                                + " request, so a lower request brings more pods: raise the HPA's target with it"));
            }
        }
        boolean scaledByUse = !sentences.isEmpty();
        NamespaceEntry entry = store.get(StoreKeys.namespace(namespace));
        // A Deployment starts a new pod before it stops an old one.
        Amount surge = workload.groupKind().equals(GroupKind.DEPLOYMENT)
                ? advice.containers().stream()
                        .map(Recommendation.Advice::target)
                        .reduce(Amount.ONE_POD, Amount::plus)
                : Amount.NONE;
        Amount needed = surge.max(Amount.NONE.beyond(advice.saving()));
        for (QuotaRecord quota : entry == null ? List.<QuotaRecord>of() : entry.quotaRecords()) {
            quota.free().entrySet().stream()
                    .filter(free -> needed.get(free.getKey()).doubleValue()
                            > Math.max(0, free.getValue().doubleValue()))
                    .findFirst()
                    .ifPresent(free -> sentences.add("quota " + quota.name() + " has too little "
                            + Units.name(free.getKey()) + " left for the new pods, so the change may not roll out"));
        }
        return new Cautions(scaledByUse, sentences);
    }
}
