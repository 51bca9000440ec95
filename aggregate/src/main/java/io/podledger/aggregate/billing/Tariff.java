package io.podledger.aggregate.billing;

import io.podledger.model.amount.Amount;
import io.podledger.model.facts.Volume;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rates that hold at one instant. It remembers what it has looked up, and so is for one thread. */
public final class Tariff {
    private record Item(String key, @Nullable String nodeClass) {}

    /** With no resource the key is not billable, and with no rate it is unpriced. */
    private record Price(
            @Nullable String resource, @Nullable BigInteger perMillisecond) {}

    private static final String OF_A_CLASS = ".storageclass.storage.k8s.io/" + Volume.STORAGE;

    private final List<Prices.Rate> rates;
    private final Map<Item, Price> prices = new HashMap<>();

    Tariff(List<Prices.Rate> rates) {
        this.rates = rates;
    }

    /** Of an amount multiplied by milliseconds. With no class, only entries that name no node match. */
    public Cost costOf(Amount milliseconds, @Nullable String nodeClass) {
        Map<String, BigInteger> parts = milliseconds.asMap();
        for (int i = 0; i < milliseconds.size(); i++) {
            String key = milliseconds.keyAt(i);
            if (key.endsWith(OF_A_CLASS)) {
                // The plain key has it too.
                parts.merge(Volume.STORAGE, milliseconds.get(key).negate(), BigInteger::add);
            }
        }
        var money = new HashMap<String, BigInteger>();
        var unpriced = new HashMap<String, BigInteger>();
        parts.forEach((key, quantity) -> {
            Price price = prices.computeIfAbsent(new Item(key, nodeClass), this::lookUp);
            if (price.resource != null && price.perMillisecond != null) {
                money.merge(price.resource, price.perMillisecond.multiply(quantity), BigInteger::add);
            } else if (price.resource != null) {
                unpriced.merge(Billable.keyOf(price.resource), quantity, BigInteger::add);
            }
        });
        return new Cost(Amount.of(money), unpriced.isEmpty() ? Amount.NONE : Amount.of(unpriced));
    }

    public Cost hourlyCostOf(Amount amount, @Nullable String nodeClass) {
        return costOf(amount.times(3_600_000), nodeClass);
    }

    private Price lookUp(Item item) {
        String storageClass =
                item.key.endsWith(OF_A_CLASS) ? item.key.substring(0, item.key.length() - OF_A_CLASS.length()) : null;
        String resource = storageClass == null ? Billable.resourceOf(item.key) : Billable.STORAGE;
        for (Prices.Rate rate : resource == null ? List.<Prices.Rate>of() : rates) {
            BigDecimal hourly = rate.hourly().get(resource);
            if (hourly != null
                    && rate.fits(item.nodeClass)
                    && (rate.storageClass() == null || rate.storageClass().equals(storageClass))) {
                return new Price(resource, Money.perMillisecond(item.key, hourly));
            }
        }
        return new Price(resource, null);
    }
}
