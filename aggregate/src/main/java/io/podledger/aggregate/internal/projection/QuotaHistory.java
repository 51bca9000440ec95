package io.podledger.aggregate.internal.projection;

import io.podledger.aggregate.internal.books.NamespaceBook;
import io.podledger.aggregate.internal.books.Posting;
import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.internal.sync.ClusterState;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.Subject;
import io.podledger.aggregate.ledger.internal.QuotaTerms;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Range;
import io.podledger.model.Amount;
import io.podledger.model.Quantity;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.Figures;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.rules.QuotaKeys;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the past of quotas. Most count just what their namespace holds, so a quota's account has only the difference, as
 * {@code held} and {@code declared}, and its {@code status.used}, as {@code placed}. It must follow {@link Totals}.
 */
public final class QuotaHistory implements Projection {
    @Override
    public void post(NamespaceBook book, @Nullable NamespaceEntry before, List<Posting> postings) {
        Map<String, QuotaFacts> was = before == null || before.counts() == null ? Map.of() : before.quotas();
        Map<String, QuotaFacts> is = book.isItemized() ? book.quotas() : Map.of();
        was.keySet().stream().filter(name -> !is.containsKey(name)).forEach(name -> {
            state(book, name, false, null, List.of());
            set(book, name, Figures.NONE);
        });
        NamespaceEntry entry = is.isEmpty() ? null : book.entry();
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
                state(book, name, earlier == null, termsOf(quota), entry.counted());
            }
            set(book, name, figuresOf(quota, entry.wholeUse(), all));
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

    private static void set(NamespaceBook book, String name, Figures due) {
        AccountRow account = AccountRow.of(book, new Subject(Subject.Type.QUOTA, book.name.namespace(), name));
        account.post(due.minus(account.figures()));
    }

    /** Terms expire with the history of the time at which they end. */
    private static void state(
            NamespaceBook book, String name, boolean isNew, @Nullable QuotaFacts quota, List<String> counted) {
        ClusterState cluster = book.cluster;
        Range<QuotaTerms> versions = StoreKeys.quotaTerms(book.name).under(name);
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
