package io.podledger.model.rules;

import io.podledger.model.Amount;
import io.podledger.model.quota.PodClass;
import io.podledger.model.quota.QuotaUse;

/** What an active Spark application's spec asks for. */
public record Declared(Amount total, Amount driver, PodClass driverClass, PodClass executorClass) {
    public static Declared of(SparkSize size, int executors) {
        return new Declared(
                size.with(executors),
                size.with(0),
                PodClass.of(size.driver(), null),
                PodClass.of(size.executor(), null));
    }

    /** What is yet to be asked of the quotas. The driver comes first, so what is held covers it first. */
    public QuotaUse pendingBeyond(Amount held) {
        Amount forDriver = driver.beyond(held);
        Amount forExecutors = total.beyond(held).minus(forDriver);
        return QuotaUse.pending(driverClass, forDriver).plus(QuotaUse.pending(executorClass, forExecutors));
    }
}
