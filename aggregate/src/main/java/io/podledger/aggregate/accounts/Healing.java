package io.podledger.aggregate.accounts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.live.ApplicationState;
import io.podledger.aggregate.live.Delta;
import io.podledger.aggregate.live.NamespaceState;
import io.podledger.aggregate.store.account.Account;
import io.podledger.aggregate.store.account.PodRef;
import io.podledger.aggregate.store.account.Provisional;
import io.podledger.aggregate.store.account.Subject;
import io.podledger.aggregate.store.account.TeamRef;
import io.podledger.model.AppRef;
import io.podledger.model.Instants;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One application's part in a gap: it books what is found late to the parent and the team that it had at each instant. */
final class Healing {
    private final NamespaceState namespace;
    private final AppRef application;
    private final AccountRow account;
    private final Corrections corrections;

    private Instant gapSince;
    private Account.@Nullable Meter meter;
    private @Nullable Instant backdatedTo;
    private @Nullable Instant runEndedAt;
    private Instant notBefore = Instant.EPOCH;
    private @Nullable String podUid;
    private @Nullable AppRef parent;
    private final List<Provisional.Former> formerParents = new ArrayList<>();
    private final List<Provisional.Former> formerPayers = new ArrayList<>();
    private TeamRef declaringTeam;
    private final List<Provisional.Guess> guesses = new ArrayList<>();

    /** With nothing stored, it begins anew. */
    Healing(
            Corrections corrections,
            NamespaceState namespace,
            Subject subject,
            @Nullable Provisional stored,
            Instant gapSince) {
        this.corrections = corrections;
        this.namespace = namespace;
        this.application = subject.application();
        this.account = AccountRow.of(namespace, subject);
        this.gapSince = gapSince;
        ApplicationState current = namespace.application(application);
        declaringTeam = current.declaringTeam();
        meter = account.meter();
        if (stored != null) {
            formerPayers.addAll(stored.formerPayers());
            this.gapSince = Instants.earlier(gapSince, stored.gapSince());
            meter = stored.meter();
            notBefore = stored.notBefore();
            podUid = stored.podUid();
            backdatedTo = stored.backdatedTo();
            runEndedAt = stored.runEndedAt();
            parent = stored.parent();
            formerParents.addAll(stored.formerParents());
            declaringTeam = stored.declaringTeam();
            guesses.addAll(stored.guesses());
        }
        if (current.exists()) {
            parent = current.parent();
            declaringTeam = current.isDefined() ? current.declaringTeam() : declaringTeam;
        }
    }

    Provisional stored() {
        return new Provisional(
                gapSince,
                namespace.cluster.now(),
                meter,
                backdatedTo,
                runEndedAt,
                parent,
                List.copyOf(formerParents),
                declaringTeam,
                List.copyOf(guesses),
                notBefore,
                podUid,
                List.copyOf(formerPayers));
    }

    void reassign(Delta.Reassigned moved) {
        Instant now = namespace.cluster.now();
        if (moved.at().isBefore(now)) {
            // Its pods were listed before the object that names their team.
            corrections.writeSegments();
            var histories = new HashMap<AccountRow, NavigableMap<Instant, Figures>>();
            Reassignment.forEach(
                    namespace,
                    moved,
                    (whole, from, to) -> AccountHistory.forEachSpan(
                            histories.computeIfAbsent(
                                    whole, row -> requireNonNull(row.settled()).figuresFrom(moved.at())),
                            now,
                            (figures, since, until) -> {
                                corrections.backdate(from, figures.negated(), since, until);
                                corrections.backdate(to, figures, since, until);
                            }));
        }
        formerPayers.replaceAll(
                former -> new Provisional.Former(Instants.earlier(former.until(), moved.at()), null, former.team()));
        formerPayers.add(new Provisional.Former(moved.at(), null, moved.from()));
        UnaryOperator<TeamRef> renamed = team -> team.inherited() ? team.as(moved.to()) : team;
        declaringTeam = renamed.apply(declaringTeam);
        guesses.replaceAll(guess ->
                new Provisional.Guess(renamed.apply(guess.team()), guess.pod(), guess.figures(), guess.until()));
    }

    void reparent(Delta.Reparented moved) {
        Instant now = namespace.cluster.now();
        AccountHistory history = account.settled();
        parent = moved.to();
        if (moved.at().isBefore(now)
                && moved.from() == null
                && formerParents.isEmpty()
                && history != null
                && parent != null) {
            // Its pods were listed before the object that names their parent.
            AccountRow parents = AccountRow.ofParent(namespace, parent);
            AccountHistory.forEachSpan(
                    history.figuresFrom(moved.at()),
                    now,
                    (figures, since, until) -> corrections.backdate(parents, figures, since, until));
        } else if (formerParents.isEmpty()
                || formerParents.get(formerParents.size() - 1).until().isBefore(now)) {
            formerParents.add(new Provisional.Former(now, moved.from(), null));
        }
    }

    void backdate(Delta.Backdated late) {
        if (late.pod() != null
                && late.pod().name().equals(application.name())
                && !late.pod().uid().equals(podUid)) {
            podUid = late.pod().uid();
            notBefore = Instants.later(notBefore, freeSince(account, late.since()));
        }
        Instant since = Instants.later(late.since(), notBefore);
        if (late.pod() == null) {
            declaringTeam = late.team();
        }
        noteBackdatedTo(since);
        // An application that came and went within the event has no parent left to ask for.
        parent = late.parent() != null ? late.parent() : parent;
        book(late.team(), late.pod(), late.figures(), late.since(), late.until());
    }

    void noteBackdatedTo(Instant since) {
        backdatedTo = Instants.earlier(since, requireNonNullElse(backdatedTo, since));
    }

    /** A parent's declaration changes with its children, so what is taken off is what was booked at each instant. */
    void endDeclaration(Delta.DeclarationEnded ended) {
        AccountHistory history = account.settled();
        declaringTeam = ended.team();
        if (history != null) {
            AccountHistory.forEachSpan(
                    history.figuresFrom(ended.at()),
                    namespace.cluster.now(),
                    (figures, since, until) -> book(
                            declaringTeam,
                            null,
                            new Figures(Amount.NONE, Amount.NONE, figures.declared(), Amount.NONE, Amount.NONE)
                                    .negated(),
                            since,
                            until));
        }
    }

    void guess(Delta.EndGuessed pod) {
        Account.Meter running = account.meter();
        if (runEndedAt != null && running != null && running.read()) {
            book(pod.team(), pod.pod(), pod.figures().negated(), runEndedAt, pod.until());
            return;
        }
        // They are kept apart only where each has an account, since an application can lose thousands at once.
        var guess = new Provisional.Guess(
                pod.team(),
                namespace.cluster.config.pods()
                        ? pod.pod()
                        : new PodRef("", "", pod.pod().nodeClass()),
                pod.figures(),
                pod.until());
        for (int i = 0; i < guesses.size(); i++) {
            Provisional.Guess other = guesses.get(i);
            if (guess.equals(new Provisional.Guess(other.team(), other.pod(), guess.figures(), other.until()))) {
                guesses.set(
                        i,
                        new Provisional.Guess(
                                guess.team(), guess.pod(), guess.figures().plus(other.figures()), guess.until()));
                return;
            }
        }
        guesses.add(guess);
    }

    /** Its pods are taken to have gone no later than their run. */
    void endRun(Instant at) {
        guesses.forEach(guess -> book(guess.team(), guess.pod(), guess.figures().negated(), at, guess.until()));
        guesses.clear();
        // An earlier run whose end bore no time has been booked, and announced, until it was seen to end.
        runEndedAt = Instants.later(at, requireNonNullElse(runEndedAt, at));
    }

    /** Works out what depends on all its changes together: what it committed at each instant, and its run's meter. */
    void settle() {
        AccountHistory history = account.settled();
        if (history == null) {
            return;
        }
        AccountHistory.forEachSpan(history.figuresFrom(gapSince), namespace.cluster.now(), (figures, since, until) -> {
            Amount lacking = figures.held().max(figures.declared()).minus(figures.committed());
            book(
                    declaringTeam,
                    null,
                    new Figures(Amount.NONE, Amount.NONE, Amount.NONE, lacking, Amount.NONE),
                    since,
                    until);
        });
        Account.Meter running = account.meter();
        if (running != null && !running.read()) {
            account.set(history.remeter(
                    stored(), running, runEndedAt, namespace.cluster.now().plusMillis(1)));
        }
    }

    private void book(TeamRef team, @Nullable PodRef pod, Figures figures, Instant from, Instant until) {
        // Also what is taken off again: it was never booked before then.
        Instant since = Instants.later(from, notBefore);
        if (!since.isBefore(until) || figures.equals(Figures.NONE)) {
            return;
        }
        corrections.backdate(account, figures, since, until);
        if (!figures.held().isEmpty()) {
            trees().forEach(tree -> corrections.backdateTree(namespace, tree, figures.held(), since, until));
        }
        split(formerParents, new Provisional.Former(until, parent, null), since, (owner, start, end) -> {
            if (owner.parent() != null) {
                corrections.backdate(AccountRow.ofParent(namespace, owner.parent()), figures, start, end);
            }
        });
        boolean byNamespace = team.inherited() && !team.itemized();
        split(
                byNamespace ? corrections.formerTeams(namespace) : team.inherited() ? formerPayers : List.of(),
                new Provisional.Former(until, null, byNamespace ? namespace.team() : team.name()),
                since,
                (owner, start, end) -> AccountRow.ofPayer(
                        namespace,
                        application,
                        team.as(owner.team()),
                        pod,
                        namespace.cluster.config.pods(),
                        row -> corrections.backdate(row, figures, start, end)));
    }

    /** Those that it is part of, its own included. It may have left them in this event, with its last pod. */
    private Set<AppRef> trees() {
        var trees = new LinkedHashSet<AppRef>();
        if (namespace.application(application).branch().hasTree()) {
            trees.add(application);
        }
        namespace.ancestorsFrom(parent).stream()
                .takeWhile(ancestor -> namespace.application(ancestor).branch().hasTree())
                .forEach(trees::add);
        return trees;
    }

    private interface Term {
        void visit(Provisional.Former owner, Instant since, Instant until);
    }

    private static void split(List<Provisional.Former> former, Provisional.Former last, Instant since, Term each) {
        Instant from = since;
        for (Provisional.Former owner :
                Stream.concat(former.stream(), Stream.of(last)).toList()) {
            Instant end = Instants.earlier(owner.until(), last.until());
            if (from.isBefore(end)) {
                each.visit(owner, from, end);
                from = end;
            }
        }
    }

    /** A pod that is an application cannot have begun before its namesake ended, though times in whole seconds can say so. */
    private static Instant freeSince(AccountRow account, Instant notBefore) {
        AccountHistory history = account.figures().equals(Figures.NONE) ? account.settled() : null;
        Instant free = Instant.MIN;
        if (history != null) {
            NavigableMap<Instant, Figures> series = history.figuresFrom(notBefore);
            for (var step : series.entrySet()) {
                free = step.getValue().equals(Figures.NONE)
                        ? free
                        : requireNonNullElse(series.higherKey(step.getKey()), free);
            }
        }
        return free;
    }
}
