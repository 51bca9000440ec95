package io.podledger.aggregate.query.usage;

import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.store.Row;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Which namespaces are wanted, and in what order.
 *
 * @param search a part of the name, in lower case; empty for all
 */
public record Listing(String search, Order order, Paging paging) {
    /** But for names, the largest comes first. Cpu and memory go by what is committed. */
    public enum Order {
        NAME,
        /** The share of the tightest quota that is taken. Namespaces with none come last. */
        PRESSURE,
        CPU,
        MEMORY
    }

    public static Listing byName(Paging paging) {
        return new Listing("", Order.NAME, paging);
    }

    /** Whether a page is simply the next rows of the store. */
    boolean isPlain() {
        return search.isEmpty() && order == Order.NAME;
    }

    public boolean finds(String namespace) {
        return namespace.toLowerCase(Locale.ROOT).contains(search);
    }

    /** The rows of the page and one more, each under a name that sorts as the listing does. */
    public <T> List<Row<T>> pick(
            Stream<Row<T>> namespaces, Function<T, Figures> figures, ToDoubleFunction<T> pressure) {
        return paging.pick(namespaces
                .filter(row -> finds(row.name()))
                .map(row -> order == Order.NAME
                        ? row
                        : new Row<>(
                                Paging.largestFirst(size(row.value(), figures, pressure), row.name()), row.value())));
    }

    private <T> BigInteger size(T namespace, Function<T, Figures> figures, ToDoubleFunction<T> pressure) {
        return order == Order.PRESSURE
                ? BigInteger.valueOf((long) (1e9 * pressure.applyAsDouble(namespace)))
                : figures.apply(namespace).committed().get(order == Order.CPU ? Amount.CPU : Amount.MEMORY);
    }
}
