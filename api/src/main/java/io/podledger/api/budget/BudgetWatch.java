package io.podledger.api.budget;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Budget;
import io.podledger.aggregate.billing.Money;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.query.QueryRouter;
import io.podledger.history.History;
import io.podledger.history.budget.BudgetQueries;
import io.podledger.kafka.Daemons;
import io.podledger.model.Failure;
import io.podledger.model.Instants;
import io.podledger.model.event.SpentBudget;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps in mind which enforced budgets are spent, so that no admission waits for a report. While it cannot tell, none is. */
public final class BudgetWatch implements Supplier<BillingTerms>, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BudgetWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    /** So that it takes at most a twentieth of the time. */
    private static final int PAUSE_PER_WORK = 20;

    private static final Duration TRUSTED = Duration.ofMinutes(2);

    private record Known(BillingTerms under, List<SpentBudget> spent, Instant until) {}

    private final Supplier<BillingTerms> terms;
    private final QueryRouter router;
    private final History history;
    private final ScheduledExecutorService thread = Daemons.named("budgets", 1);
    private volatile Known known = new Known(BillingTerms.NONE, List.of(), Instant.MIN);
    private BillingTerms tried = BillingTerms.NONE;
    private long dueNanos = System.nanoTime();
    private boolean failing;

    public BudgetWatch(Supplier<BillingTerms> terms, QueryRouter router, History history) {
        this.terms = terms;
        this.router = router;
        this.history = history;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures go to onFatal.
    public void start(Consumer<Throwable> onFatal) {
        thread.scheduleWithFixedDelay(Daemons.guarded(this::refreshIfDue, onFatal), 0, 1, TimeUnit.SECONDS);
    }

    @Override
    public BillingTerms get() {
        BillingTerms now = terms.get();
        Known last = known;
        return !last.spent.isEmpty() && router.now().isBefore(last.until) && last.under.equals(now)
                ? new BillingTerms(now.teams(), now.prices(), last.spent)
                : now;
    }

    private void refreshIfDue() {
        BillingTerms now = terms.get();
        long began = System.nanoTime();
        if (now.teams().budgets().values().stream().noneMatch(Budget::enforce)
                || (began - dueNanos < 0 && now.equals(tried))) {
            return;
        }
        tried = now;
        try {
            BudgetQueries.Budgets budgets = BudgetQueries.of(router.under(now), history);
            List<BudgetQueries.Standing> spent = budgets.items().stream()
                    .filter(one -> one.enforce() && one.exhausted())
                    .toList();
            known = new Known(
                    now,
                    spent.stream().map(one -> refusal(one, now)).toList(),
                    spent.stream()
                            .map(BudgetQueries.Standing::renewsAt)
                            .reduce(router.now().plus(TRUSTED), Instants::earlier));
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !thread.isShutdown()) {
                LOG.info("What is spent of the budgets cannot be told for now: {}", Failure.rootMessage(e));
            }
            failing = true;
        }
        dueNanos = began
                + Math.max(
                        INTERVAL.toNanos(),
                        Math.min(TRUSTED.toNanos() / 2, PAUSE_PER_WORK * (System.nanoTime() - began)));
    }

    private SpentBudget refusal(BudgetQueries.Standing budget, BillingTerms under) {
        BudgetQueries.Limit reached = budget.limits().stream()
                .filter(BudgetQueries.Limit::isReached)
                .findFirst()
                .orElseThrow();
        String unit = switch (reached.measure()) {
            case COST -> requireNonNull(under.prices()).currency();
            case GPU_HOURS -> "GPU-hours";
            case CORE_HOURS -> "core-hours";
        };
        Teams teams = under.teams();
        Instant now = router.now();
        return new SpentBudget(
                "team %s has spent its budget of %s %s a %s, which renews on %s"
                        .formatted(
                                budget.team(),
                                Money.text(reached.limit()),
                                unit,
                                budget.per(),
                                LocalDate.ofInstant(budget.renewsAt(), under.zone())),
                Stream.concat(Stream.of(budget.team()), teams.byAlias().keySet().stream())
                        .filter(name -> budget.team().equals(teams.of("", name, now)))
                        .distinct()
                        .toList(),
                teams.byNamespace().keySet().stream()
                        .filter(name -> budget.team().equals(teams.of(name, null, now)))
                        .toList());
    }

    @Override
    public void close() {
        thread.shutdown();
    }
}
