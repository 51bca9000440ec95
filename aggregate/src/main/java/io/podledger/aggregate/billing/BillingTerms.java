package io.podledger.aggregate.billing;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.event.SpentBudget;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a question is answered under. */
public record BillingTerms(Teams teams, @Nullable Prices prices, List<SpentBudget> spent) {
    public static final BillingTerms NONE = new BillingTerms(Teams.NONE, null);

    public BillingTerms(Teams teams, @Nullable Prices prices) {
        this(teams, prices, List.of());
    }

    /** Of days and months. */
    public static ZoneId zoneOf(@Nullable Prices prices) {
        return requireNonNullElse(prices == null ? null : prices.zone(), ZoneId.of("UTC"));
    }

    public ZoneId zone() {
        return zoneOf(prices);
    }
}
