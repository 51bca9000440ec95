package io.podledger.aggregate.accounts;

import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.live.Projection;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.QuotaTerms;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.sync.ClusterState;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.QuotaKeys;
import io.podledger.model.quota.QuotaUse;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the past of quotas. Most count just what their namespace holds, so a quota's account has only the difference, as
 * {@code held} and {@code declared}, and its {@code status.used}, as {@code placed}. It must follow {@code Totals}.
 */
public final class QuotaHistory implements Projection {
    @Override
    public void apply(NamespaceState namespace, @Nullable NamespaceEntry before, List<Delta> deltas) {
        Map<String, QuotaFacts> was = before == null || before.counts() == null ? Map.of() : before.quotas();
        Map<String, QuotaFacts> is = namespace.isItemized() ? namespace.quotas() : Map.of();
        was.keySet().stream().filter(name -> !is.containsKey(name)).forEach(name -> {
            state(namespace, name, false, null, List.of());
            set(namespace, name, Figures.NONE);
        });
        NamespaceEntry entry = is.isEmpty() ? null : namespace.entry();
        if (entry == null) {
            return;
        }
        Figures all = QuotaTerms.ofAll(entry.figures());
        is.forEach((name, quota) -> {
            QuotaFacts earlier = was.get(name);
            if (before == null
                    || earlier == null
                    || !before.counted().equals(entry.counted())
                    || !(earlier.equals(quota) || termsOf(earlier).equals(termsOf(quota)))) {
                state(namespace, name, earlier == null, termsOf(quota), entry.counted());
            }
            set(namespace, name, figuresOf(quota, entry.wholeUse(), all));
        });
    }

    private static Figures figuresOf(QuotaFacts quota, QuotaUse use, Figures all) {
        var used = new HashMap<String, BigInteger>();
        quota.used().forEach((key, quantity) -> used.put(key, quantity.millis()));
        return new Figures(
                limitedBy(quota, use.heldIn(quota).minus(all.held())),
                used.isEmpty() ? Amount.NONE : Amount.of(used),
                limitedBy(quota, use.pendingIn(quota).minus(all.declared())),
                Amount.NONE,
                Amount.NONE);
    }

    private static Amount limitedBy(QuotaFacts quota, Amount amount) {
        Predicate<String> isLimited = key -> quota.hard().keySet().stream()
                .anyMatch(name -> QuotaKeys.ofQuota(name).equals(key));
        // Mostly the count of stored pods is all that differs.
        return amount.size() == 1
                        && amount.keyAt(0).equals(QuotaUse.STORED_PODS)
                        && !quota.hard().containsKey(QuotaUse.STORED_PODS)
                ? Amount.NONE
                : amount.only(isLimited);
    }

    private static QuotaFacts termsOf(QuotaFacts quota) {
        var used = new TreeMap<>(quota.used());
        used.replaceAll((key, quantity) -> Quantity.ZERO);
        return new QuotaFacts(quota.hard(), used, quota.scopes());
    }

    private static void set(NamespaceState namespace, String name, Figures due) {
        AccountRow account =
                AccountRow.of(namespace, new Subject(Subject.Type.QUOTA, namespace.name.namespace(), name));
        account.add(due.minus(account.figures()));
    }

    /** Terms expire with the history of the time at which they end. */
    private static void state(
            NamespaceState namespace, String name, boolean isNew, @Nullable QuotaFacts quota, List<String> counted) {
        ClusterState cluster = namespace.cluster;
        Range<QuotaTerms> versions = StoreKeys.quotaTerms(namespace.name).under(name);
        Key<QuotaTerms> key = versions.key(StoreKeys.descending(cluster.sequence()));
        if (!isNew) {
            cluster.commit.rows(versions, null, 1).stream()
                    .map(row -> versions.key(row.name()))
                    .filter(last -> !last.equals(key))
                    .forEach(cluster.timers::expireLater);
        }
        cluster.commit.put(key, new QuotaTerms(name, cluster.now(), quota, counted));
        if (quota == null) {
            cluster.timers.expireLater(key);
        }
    }
}
