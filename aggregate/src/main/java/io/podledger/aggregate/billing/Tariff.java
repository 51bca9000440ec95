package io.podledger.aggregate.billing;

import static io.podledger.aggregate.billing.Cost.CARD;
import static java.util.Objects.requireNonNull;

import io.podledger.kinds.spi.Supply;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Billed;
import io.podledger.model.amount.Gpus;
import io.podledger.model.facts.Resources;
import io.podledger.model.facts.Volume;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rates and the nodes of one cluster at one instant. It remembers what it has looked up, and so is for one thread. */
public final class Tariff {
    /** Any key that may be of a GPU has one of these in it. */
    public static final List<String> IN_A_GPUS_KEY = List.of("gpu", "/mig-");

    private record Item(String key, @Nullable String nodeClass) {}

    /** With no resource the key is not billable, and with no rate it is unpriced. The parts are those of a card, if it has a card's rate. */
    private record Price(
            @Nullable String resource, @Nullable BigInteger perMillisecond, BigInteger parts) {
        static final Price FREE = new Price(null, null, BigInteger.ZERO);
    }

    private static final String OF_A_CLASS = ".storageclass.storage.k8s.io/" + Volume.STORAGE;

    /** HAMi's, which only say how much of a card is meant. */
    private static final Pattern OF_A_CARD =
            Pattern.compile("nvidia\\.com/(gpucores|gpumem|gpumem-percentage|priority)");

    private final @Nullable List<Prices.Rate> rates;
    private final Map<String, Amount> shapes;
    private final Map<Item, Price> prices = new HashMap<>();
    private final Map<Item, Optional<BigInteger>> cards = new HashMap<>();
    private final Map<String, Optional<Cost>> nodePrices = new HashMap<>();

    /** With no prices nothing has a cost. The shapes are what one node of each class offers. */
    public Tariff(@Nullable Prices prices, Instant time, Map<String, Amount> shapes) {
        this.rates = prices == null
                ? null
                : prices.rates().stream().filter(rate -> rate.holdsAt(time)).toList();
        this.shapes = shapes;
    }

    /** Of an amount multiplied by milliseconds. With no class, only entries that name no node match. */
    public Cost costOf(Amount milliseconds, @Nullable String nodeClass) {
        if (rates == null || milliseconds.isEmpty()) {
            return Cost.NONE;
        }
        BigInteger ofNodes = milliseconds.get(Supply.NODES);
        Optional<Cost> whole = nodeClass == null || ofNodes.signum() == 0 ? Optional.empty() : priceOfANode(nodeClass);
        return whole.map(each -> new Cost(
                        Amount.of(each.money().asMap().entrySet().stream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey,
                                        part -> part.getValue().multiply(ofNodes)))),
                        Amount.NONE,
                        each.cards().multiply(ofNodes)))
                .orElseGet(() ->
                        costOf(milliseconds, key -> prices.computeIfAbsent(new Item(key, nodeClass), this::scaled)));
    }

    public Cost hourlyCostOf(Amount amount, @Nullable String nodeClass) {
        return costOf(amount.times(3_600_000), nodeClass);
    }

    /** With what makes its GPUs count as physical cards. Those whose share cannot be told count as none. */
    public Amount withCards(Amount amount, @Nullable String nodeClass) {
        Amount billed = Billed.applied(amount);
        BigInteger parts = BigInteger.ZERO;
        for (int i = 0; i < billed.size(); i++) {
            String key = billed.keyAt(i);
            parts = mayBeOfAGpu(key)
                    ? parts.add(partsIn(key, nodeClass).orElse(BigInteger.ZERO).multiply(billed.get(key)))
                    : parts;
        }
        BigInteger named = hasAGpu(amount) ? Gpus.partsIn(amount) : BigInteger.ZERO;
        return parts.equals(named) ? amount : amount.plus(Amount.of(Map.of(Gpus.CORRECTION, parts.subtract(named))));
    }

    public boolean hasUntoldGpus(Amount amount, @Nullable String nodeClass) {
        return hasAGpu(amount)
                && Billed.applied(amount).asMap().keySet().stream()
                        .anyMatch(key ->
                                mayBeOfAGpu(key) && partsIn(key, nodeClass).isEmpty());
    }

    /** The part of what is placed that comes out of the nodes' allocatable. */
    public Amount supplied(Amount placed, String nodeClass) {
        return placed.only(shapeOf(nodeClass)::supplies);
    }

    private static boolean hasAGpu(Amount amount) {
        return IntStream.range(0, amount.size()).anyMatch(i -> mayBeOfAGpu(amount.keyAt(i)));
    }

    private static boolean mayBeOfAGpu(String key) {
        for (String part : IN_A_GPUS_KEY) {
            if (key.contains(part)) {
                return true;
            }
        }
        return false;
    }

    private Optional<BigInteger> partsIn(String key, @Nullable String nodeClass) {
        return cards.computeIfAbsent(
                new Item(key, nodeClass),
                item -> Optional.ofNullable(shapeOf(nodeClass).partsIn(key)));
    }

    private NodeShape shapeOf(@Nullable String nodeClass) {
        return new NodeShape(nodeClass, nodeClass == null ? Amount.NONE : shapes.getOrDefault(nodeClass, Amount.NONE));
    }

    private static Cost costOf(Amount milliseconds, Function<String, Price> priceOf) {
        Amount billed = Billed.applied(milliseconds);
        Map<String, BigInteger> parts = billed.asMap();
        for (int i = 0; i < billed.size(); i++) {
            String key = billed.keyAt(i);
            if (key.endsWith(OF_A_CLASS)) {
                // The plain key has it too.
                parts.merge(Volume.STORAGE, billed.get(key).negate(), BigInteger::add);
            }
        }
        var money = new HashMap<String, BigInteger>();
        var unpriced = new HashMap<String, BigInteger>();
        BigInteger cards = BigInteger.ZERO;
        for (var part : parts.entrySet()) {
            String key = part.getKey();
            BigInteger quantity = part.getValue();
            Price price = priceOf.apply(key);
            if (price.resource != null && price.perMillisecond != null) {
                money.merge(price.resource, price.perMillisecond.multiply(quantity), BigInteger::add);
                cards = cards.add(price.parts.multiply(quantity));
            } else if (price.resource != null) {
                unpriced.merge(
                        Billable.keyOf(price.resource),
                        key.equals(Billed.MILLIGPUS) ? quantity.divide(BigInteger.valueOf(1000)) : quantity,
                        BigInteger::add);
            }
        }
        return new Cost(Amount.of(money), unpriced.isEmpty() ? Amount.NONE : Amount.of(unpriced), cards);
    }

    /** For a millisecond and by resource, where the class has a price as a whole. */
    private Optional<Cost> priceOfANode(String nodeClass) {
        return nodePrices.computeIfAbsent(
                nodeClass,
                none -> wholePrice(nodeClass).map(whole -> {
                    Cost listed = listedCostOfANode(nodeClass);
                    var parts = new HashMap<String, BigInteger>();
                    listed.money()
                            .asMap()
                            .forEach((resource, money) ->
                                    parts.put(resource, money.multiply(whole).divide(listed.total())));
                    BigInteger rest = parts.values().stream().reduce(whole, BigInteger::subtract);
                    parts.merge(
                            parts.keySet().stream().sorted().findFirst().orElse(Resources.CPU), rest, BigInteger::add);
                    return new Cost(Amount.of(parts), Amount.NONE, listed.cards());
                }));
    }

    private Optional<BigInteger> wholePrice(@Nullable String nodeClass) {
        return shapeOf(nodeClass).offered().isEmpty()
                ? Optional.empty()
                : requireNonNull(rates).stream()
                        .filter(rate -> rate.fits(nodeClass))
                        .map(Prices.Rate::ofANode)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .map(hourly -> Money.perMillisecond(Supply.NODES, hourly));
    }

    private Cost listedCostOfANode(@Nullable String nodeClass) {
        return costOf(shapeOf(nodeClass).offered(), key -> listed(new Item(key, nodeClass)));
    }

    /** On a node that has a price as a whole, the rates only say how that is split. */
    private Price scaled(Item item) {
        Price listed = listed(item);
        BigInteger whole = wholePrice(item.nodeClass).orElse(null);
        if (whole == null || listed.perMillisecond == null) {
            return listed;
        }
        BigInteger all = listedCostOfANode(item.nodeClass).total();
        return new Price(
                listed.resource,
                all.signum() == 0 || !shapeOf(item.nodeClass).supplies(item.key)
                        ? BigInteger.ZERO
                        : listed.perMillisecond.multiply(whole).divide(all),
                listed.parts);
    }

    private Price listed(Item item) {
        String storageClass =
                item.key.endsWith(OF_A_CLASS) ? item.key.substring(0, item.key.length() - OF_A_CLASS.length()) : null;
        String resource =
                storageClass != null ? Billable.STORAGE : Billed.isKey(item.key) ? CARD : Billable.resourceOf(item.key);
        if (resource == null) {
            return Price.FREE;
        }
        BigInteger own = rateOf(resource, item, storageClass);
        BigInteger parts = Billable.isOnNodes(resource) && resource.startsWith("nvidia.com/")
                ? partsIn(item.key, item.nodeClass).orElse(null)
                : BigInteger.ZERO;
        // A slice or a replica that has a name of its own may have a rate of its own.
        if (BigInteger.ZERO.equals(parts) || (own != null && !resource.equals(CARD))) {
            return own == null && OF_A_CARD.matcher(resource).matches()
                    ? Price.FREE
                    : new Price(resource, own, BigInteger.ZERO);
        }
        BigInteger card = rateOf(CARD, item, null);
        return card == null || parts == null
                ? new Price(resource, null, BigInteger.ZERO)
                : new Price(CARD, card.multiply(parts).divide(Gpus.PARTS), parts);
    }

    private @Nullable BigInteger rateOf(String resource, Item item, @Nullable String storageClass) {
        for (Prices.Rate rate : requireNonNull(rates)) {
            BigDecimal hourly = rate.hourly().get(resource);
            if (hourly != null
                    && rate.fits(item.nodeClass)
                    && (rate.storageClass() == null || rate.storageClass().equals(storageClass))) {
                return Money.perMillisecond(item.key, hourly);
            }
        }
        return null;
    }
}
