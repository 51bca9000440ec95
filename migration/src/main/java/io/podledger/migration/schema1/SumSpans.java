package io.podledger.migration.schema1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.Ancestors;
import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.span.Span;
import io.podledger.model.span.SpanDraft;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the figures of accounts into spans. A share of an application gives its spans directly. The other accounts were further sums of
 * the same, and mostly say nothing more; where one does, that remainder becomes spans too, so that every old answer stands.
 */
final class SumSpans {

    private final Commit commit;
    private final String cluster;
    private final boolean publishesNodes;

    /** Some of its time is from before there were shares. */
    private final boolean mixed;

    SumSpans(Commit commit, String cluster, int partition) {
        this.commit = commit;
        this.cluster = cluster;
        this.publishesNodes = partition == 0;
        this.mixed = !Instant.EPOCH.equals(commit.get(OldKeys.itemizedSince(cluster)));
    }

    /** Whether the history of such an account need be read at all. */
    boolean needs(Subject subject, Account account) {
        return switch (subject.type()) {
            case SHARE, PARENT -> true;
            case APPLICATION -> mixed || account.owner() != null;
            case TEAM -> mixed;
            case NODES -> publishesNodes;
            case TREE, POD, QUOTA -> false;
        };
    }

    /** What an account had for a time. */
    void add(Subject subject, Account account, Figures figures, TimeRange range, Instant heldSince) {
        String namespace = subject.namespace();
        switch (subject.type()) {
            case SHARE -> {
                publish(
                        subject,
                        figures,
                        range,
                        span -> own(span, subject, subject.team(), subject.nodeClass(), heldSince));
                if (mixed) {
                    remain(
                            Subject.of(Subject.Type.APPLICATION, namespace, subject.application()),
                            figures.negated(),
                            range);
                    remain(Subject.ofTeam(namespace, subject.team(), subject.nodeClass()), figures.negated(), range);
                }
            }
            case APPLICATION -> {
                if (mixed) {
                    remain(subject, figures, range);
                }
                if (account.owner() != null) {
                    remain(Subject.of(Subject.Type.PARENT, namespace, account.owner()), figures.negated(), range);
                }
            }
            case NODES ->
                publish(Span.Type.NODE, subject, figures.placed(), true, range, span -> {
                    span.name = requireNonNullElse(subject.nodeClass(), "nodes");
                    span.nodeClass = subject.nodeClass();
                });
            default -> remain(subject, figures, range);
        }
    }

    /** Those of applications come first, since they add to those of teams. */
    void addRemainder(Subject subject, Figures figures, TimeRange range, Instant heldSince) {
        if (subject.type() == Subject.Type.APPLICATION) {
            String team = onlyTeamOf(subject.namespace());
            publish(subject, figures, range, span -> own(span, subject, team, null, heldSince));
            remain(Subject.ofTeam(subject.namespace(), team, null), figures.negated(), range);
        } else if (subject.type() == Subject.Type.TEAM) {
            publish(subject, figures, range, span -> {
                span.team = subject.team();
                span.nodeClass = span.placedAt == null ? null : subject.nodeClass();
            });
        } else {
            publish(subject, figures, range, span -> span.parent = subject.application());
            publish(
                    new Subject(subject.type(), subject.namespace(), subject.name() + "/none"),
                    figures.negated(),
                    range,
                    span -> {});
        }
    }

    /** 0.1.0 knew teams only for namespaces. Where one had no other, its applications were that team's. */
    private @Nullable String onlyTeamOf(String namespace) {
        List<Row<Account>> teams =
                commit.rows(OldKeys.accounts(cluster).under(Subject.Type.TEAM + "/" + namespace), null, 2);
        return teams.size() == 1
                ? new Subject(Subject.Type.TEAM, namespace, teams.get(0).name()).team()
                : null;
    }

    private void own(
            SpanDraft span, Subject subject, @Nullable String team, @Nullable String nodeClass, Instant heldSince) {
        Account account = accountOf(Subject.Type.APPLICATION, subject.namespace(), subject.application());
        span.application = subject.application();
        span.createdAt = heldSince;
        span.team = team;
        span.nodeClass = span.placedAt == null ? null : nodeClass;
        if (account != null) {
            span.parent = account.owner();
            span.parents = Ancestors.from(
                            account.parent(),
                            parent -> Optional.ofNullable(accountOf(Subject.Type.TREE, subject.namespace(), parent))
                                    .map(Account::parent)
                                    .orElse(null))
                    .stream()
                    .map(parent -> new Span.Parent(parent, null))
                    .toList();
        }
    }

    private @Nullable Account accountOf(Subject.Type type, String namespace, AppRef application) {
        return commit.get(OldKeys.accounts(cluster)
                .key(Subject.of(type, namespace, application).row()));
    }

    private void remain(Subject subject, Figures figures, TimeRange range) {
        Map.of(range.since(), figures, range.until(), figures.negated()).forEach((time, change) -> {
            Key<Figures> key =
                    OldKeys.remainders(cluster).key(subject.row() + "\t" + StoreKeys.ascending(time.toEpochMilli()));
            Figures sum = requireNonNullElse(commit.get(key), Figures.NONE).plus(change);
            if (sum.equals(Figures.NONE)) {
                commit.delete(key);
            } else {
                commit.put(key, sum);
            }
        });
    }

    private void publish(Subject subject, Figures figures, TimeRange range, Consumer<SpanDraft> owner) {
        publish(Span.Type.SUM, subject, figures.placed(), true, range, owner);
        publish(Span.Type.SUM, subject, figures.held().minus(figures.placed()), false, range, owner);
        publish(Span.Type.UNSTARTED, subject, figures.committed().minus(figures.held()), false, range, owner);
        publish(Span.Type.DECLARED, subject, figures.declared(), false, range, owner);
        publish(Span.Type.RECURRING, subject, figures.recurring(), false, range, owner);
    }

    private void publish(
            Span.Type type,
            Subject subject,
            Amount amount,
            boolean placed,
            TimeRange range,
            Consumer<SpanDraft> owner) {
        if (!amount.isEmpty()) {
            var span = new SpanDraft(type, new NamespaceKey(cluster, subject.namespace()), amount, range.since());
            span.uid = UUID.nameUUIDFromBytes((placed + subject.row()).getBytes(UTF_8))
                    .toString();
            span.placedAt = placed ? range.since() : null;
            span.until = range.until();
            owner.accept(span);
            span.build().byDay().forEach(day -> commit.publishSpan(day.id(), day, true));
        }
    }
}
