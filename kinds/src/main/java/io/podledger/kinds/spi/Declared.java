package io.podledger.kinds.spi;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.QuotaUse;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What an active application's spec asks for.
 *
 * @param parts by class of pod, in the order in which they are made; empty for Spark, which has the three fields before it
 */
@Stored("total driver driverClass executorClass parts")
public record Declared(
        Amount total,
        Amount driver,
        PodClass driverClass,
        PodClass executorClass,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Part> parts) {
    private static final PodClass PLAIN = new PodClass(false, false, null, false, false);

    @Stored("podClass amount")
    public record Part(PodClass podClass, Amount amount) {}

    public static Declared ofParts(List<Part> parts) {
        return new Declared(
                parts.stream().map(Part::amount).reduce(Amount.NONE, Amount::plus), Amount.NONE, PLAIN, PLAIN, parts);
    }

    /** What is yet to be asked of the quotas. What is held covers the parts in their order. */
    public QuotaUse pendingBeyond(Amount held) {
        QuotaUse pending = QuotaUse.NONE;
        Amount left = held;
        for (Part part : inOrder()) {
            pending = pending.plus(QuotaUse.pending(part.podClass, part.amount.beyond(left)));
            left = left.beyond(part.amount);
        }
        return pending;
    }

    public List<PodClass> classes() {
        return parts.isEmpty()
                ? List.of(driverClass, executorClass)
                : parts.stream().map(Part::podClass).toList();
    }

    Declared map(UnaryOperator<Amount> amounts, UnaryOperator<PodClass> classes) {
        return new Declared(
                amounts.apply(total),
                amounts.apply(driver),
                classes.apply(driverClass),
                classes.apply(executorClass),
                parts.stream()
                        .map(part -> new Part(classes.apply(part.podClass), amounts.apply(part.amount)))
                        .toList());
    }

    private List<Part> inOrder() {
        return parts.isEmpty()
                ? List.of(new Part(driverClass, driver), new Part(executorClass, total.minus(driver)))
                : parts;
    }
}
