package io.podledger.kinds.quota;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.SelectorReader;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.facts.Requirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads ResourceQuotas and LimitRanges. */
final class QuotaReader {
    private QuotaReader() {}

    static QuotaFacts quota(Field quota) {
        Field spec = quota.get("spec");
        Map<String, Quantity> enforced = quota.get("status").get("hard").quantities();
        var scopes =
                new ArrayList<>(spec.get("scopes").list(scope -> new Requirement(scope.fact(""), "Exists", List.of())));
        scopes.addAll(spec.get("scopeSelector")
                .get("matchExpressions")
                .list(term -> SelectorReader.requirement(term, "scopeName")));
        return new QuotaFacts(
                enforced.isEmpty() ? spec.get("hard").quantities() : enforced,
                quota.get("status").get("used").quantities(),
                scopes);
    }

    static LimitRangeFacts limitRange(Field range) {
        return new LimitRangeFacts(range.get("spec").get("limits").items().stream()
                .filter(item -> Set.of("Container", "Pod", "PersistentVolumeClaim")
                        .contains(item.get("type").text("")))
                .map(item -> new LimitRangeFacts.Item(
                        item.get("type").fact(""),
                        item.get("min").quantities(),
                        item.get("max").quantities(),
                        item.get("default").quantities(),
                        item.get("defaultRequest").quantities(),
                        item.get("maxLimitRequestRatio").quantities()))
                .toList());
    }
}
