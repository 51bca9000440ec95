package io.podledger.history.report;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.Billable;
import io.podledger.aggregate.billing.Cost;
import io.podledger.model.Failure;
import io.podledger.model.amount.Amount;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spreads the idle, and the cost of shared namespaces, over those who pay for them: by their own cost in the whole window, however it is cut into rows. */
final class CostShares {
    /** Whose a cost is. */
    enum Payer {
        IN_THE_REPORT,
        LEFT_OUT,
        SHARED
    }

    /** With no class it is the resource on every node, and with no resource it is the shared namespaces. */
    private record Source(
            String cluster,
            @Nullable String nodeClass,
            @Nullable String resource) {}

    private static final class Pool {
        private final Map<Payer, BigInteger> used = new EnumMap<>(Payer.class);
        private BigInteger all = BigInteger.ZERO;
        private BigInteger served = BigInteger.ZERO;
        private BigInteger money = BigInteger.ZERO;

        BigInteger shareOf(BigInteger cost) {
            return all.signum() == 0 ? BigInteger.ZERO : money.multiply(cost).divide(all);
        }

        /** As a running sum, so that the shares leave no remainder. */
        BigInteger take(BigInteger cost) {
            BigInteger before = shareOf(served);
            served = served.add(cost);
            return shareOf(served).subtract(before);
        }

        BigInteger usedBy(Payer payer) {
            return used.getOrDefault(payer, BigInteger.ZERO);
        }
    }

    private final Report.Request request;
    private final Map<Source, Pool> pools = new HashMap<>();

    CostShares(Report.Request request) {
        this.request = request;
    }

    void addUse(String cluster, @Nullable String nodeClass, Cost cost, Payer payer) {
        forEachPool(cluster, nodeClass, cost, (source, part) -> {
            Pool pool = pools.computeIfAbsent(source, none -> new Pool());
            if (source.resource == null && payer == Payer.SHARED) {
                pool.money = pool.money.add(part);
            } else {
                pool.used.merge(payer, part, BigInteger::add);
                pool.all = pool.all.add(part);
            }
        });
    }

    /** After all use. Returns false if nobody used that resource, so that it stays idle. */
    boolean addIdle(String cluster, String nodeClass, String resource, BigInteger money) {
        Optional<Pool> users = Stream.of(new Source(cluster, nodeClass, resource), new Source(cluster, null, resource))
                .map(pools::get)
                .filter(pool -> pool != null && pool.all.signum() > 0)
                .findFirst();
        users.ifPresent(pool -> pool.money = pool.money.add(money));
        return users.isPresent();
    }

    /** After all idle: the shared namespaces pass on their share of it. */
    void close() {
        if (request.shareNamespaces().isEmpty()) {
            return;
        }
        pools.forEach((source, pool) -> {
            if (source.resource != null) {
                Pool shared = requireNonNull(pools.get(new Source(source.cluster, null, null)));
                shared.money = shared.money.add(
                        pool.money.subtract(pool.shareOf(pool.all.subtract(pool.usedBy(Payer.SHARED)))));
            }
        });
        pools.forEach((source, pool) -> {
            if (pool.all.signum() == 0 && pool.money.signum() != 0) {
                throw Failure.badInput("in cluster " + source.cluster
                        + ", only the shared namespaces have a cost, so there is nobody to spread it over");
            }
        });
    }

    /** The shares of the next part of a row. */
    Cost take(String cluster, @Nullable String nodeClass, Cost own) {
        return sharesOf(cluster, nodeClass, own, Pool::take);
    }

    /** Without taking them. */
    Cost estimate(String cluster, @Nullable String nodeClass, Cost own) {
        return sharesOf(cluster, nodeClass, own, Pool::shareOf);
    }

    /** The shares of all the report's rows. */
    Cost total() {
        var shares = new HashMap<String, BigInteger>();
        pools.forEach((source, pool) ->
                shares.merge(nameOf(source), pool.shareOf(pool.usedBy(Payer.IN_THE_REPORT)), BigInteger::add));
        return new Cost(Amount.of(shares), Amount.NONE);
    }

    private Cost sharesOf(
            String cluster, @Nullable String nodeClass, Cost own, BiFunction<Pool, BigInteger, BigInteger> share) {
        var shares = new HashMap<String, BigInteger>();
        forEachPool(
                cluster,
                nodeClass,
                own,
                (source, part) -> Optional.ofNullable(pools.get(source))
                        .filter(pool -> pool.money.signum() != 0)
                        .ifPresent(pool -> shares.merge(nameOf(source), share.apply(pool, part), BigInteger::add)));
        return shares.isEmpty() ? Cost.NONE : new Cost(Amount.of(shares), Amount.NONE);
    }

    private void forEachPool(
            String cluster, @Nullable String nodeClass, Cost cost, BiConsumer<Source, BigInteger> each) {
        if (request.shareIdle()) {
            cost.money().only(Billable::isOnNodes).asMap().forEach((resource, money) -> {
                each.accept(new Source(cluster, null, resource), money);
                if (nodeClass != null) {
                    each.accept(new Source(cluster, nodeClass, resource), money);
                }
            });
        }
        if (!request.shareNamespaces().isEmpty()) {
            each.accept(new Source(cluster, null, null), cost.total());
        }
    }

    private static String nameOf(Source source) {
        return source.resource == null ? Cost.SHARED : Cost.IDLE;
    }
}
