package io.podledger.aggregate.ledger;

import io.podledger.aggregate.store.Key;
import io.podledger.model.AppRef;
import io.podledger.model.NamespaceKey;
import io.podledger.model.Problem;
import io.podledger.model.Topic;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.output.Figures;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
import io.podledger.model.rules.Ids;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gathers an event's changes to applications and namespaces, then stores and publishes each of them once. */
final class Totals {
    private static final class Pending<T> {
        private final @Nullable T stored;
        private final T before;
        private T after;

        Pending(@Nullable T stored, Supplier<T> empty) {
            this.stored = stored;
            this.before = stored == null ? empty.get() : stored;
            this.after = before;
        }
    }

    private record InNamespace(String namespace, AppRef application) {}

    private final Step step;
    private final Accounts accounts;
    private final Map<InNamespace, Pending<ApplicationEntry>> applications = new LinkedHashMap<>();
    private final Map<String, Pending<NamespaceEntry>> namespaces = new LinkedHashMap<>();

    Totals(Step step, Accounts accounts) {
        this.step = step;
        this.accounts = accounts;
    }

    void addPod(Meta meta, Holding pod, @Nullable String team) {
        change(meta.namespace(), pod.application(), entry -> entry.plus(pod));
        postPod(meta, pod.application(), team, Figures.ofPods(pod.held(), pod.placedAmount()));
    }

    void removePod(Meta meta, Holding pod, @Nullable String team) {
        change(meta.namespace(), pod.application(), entry -> entry.minus(pod));
        postPod(
                meta,
                pod.application(),
                team,
                Figures.ofPods(pod.held(), pod.placedAmount()).negated());
    }

    void setTeam(String namespace, @Nullable String team) {
        change(
                namespace,
                entry -> entry.with(new NamespaceEntry.Team(team, entry.team().inherited())));
    }

    void define(Meta meta, Definition definition, @Nullable Problem unreadable, @Nullable String team) {
        var defined = new ApplicationEntry.Defined(
                meta.uid(),
                meta.generation(),
                definition.parent(),
                definition.state(),
                definition.declared(),
                definition.recurring(),
                definition.scale(),
                unreadable == null ? definition.problem() : unreadable,
                team);
        change(meta.namespace(), definition.application(), entry -> entry.definedBy(defined));
    }

    void undefine(Meta meta, AppRef application) {
        change(meta.namespace(), application, entry -> {
            ApplicationEntry.Defined defined = entry.defined();
            return defined != null && defined.uid().equals(meta.uid()) ? entry.definedBy(null) : entry;
        });
    }

    void count(String namespace, int objects, int unreadable) {
        change(namespace, entry -> entry.counting(objects, unreadable));
    }

    /** The namespace's vocabulary, grown by what an object brings. */
    Vocabulary learn(String namespace, @Nullable Holding holding, @Nullable Definition definition) {
        return change(
                        namespace,
                        entry -> entry.vocabulary().covers(holding, definition)
                                ? entry
                                : entry.with(entry.vocabulary().learning(holding, definition)))
                .vocabulary();
    }

    /** Returns false, and leaves it out, if the namespace has no room for it. */
    boolean addQuota(Meta meta, QuotaFacts quota) {
        return change(meta.namespace(), entry -> entry.hasRoomFor(quota) ? entry.withQuota(meta.name(), quota) : entry)
                .quotas()
                .containsKey(meta.name());
    }

    void removeQuota(Meta meta) {
        change(meta.namespace(), entry -> entry.withQuota(meta.name(), null));
    }

    /** What the application's pods called it, even if this event removes it. */
    Ids ids(String namespace, AppRef application) {
        return pending(namespace, application).after.ids();
    }

    void flush() {
        applications.forEach((where, pending) -> {
            if (!pending.after.equals(pending.before)) {
                Figures before = pending.before.figures();
                Figures after = pending.after.figures();
                Figures change = after.minus(before);
                change(
                        where.namespace,
                        entry -> entry.plus(change, pending.before.quotaUse(), pending.after.quotaUse()));
                accounts.add(Subject.of(Subject.Type.APPLICATION, where.namespace, where.application), change);
                postToParents(where.namespace, pending, before, after);
                postBeyondPods(where.namespace, pending);
                flushApplication(
                        step.key(where.namespace), pending, !before.capped().equals(after.capped()));
            }
        });
        namespaces.forEach((name, pending) -> {
            if (!pending.after.equals(pending.before)) {
                postInherited(name, pending.before.team(), pending.after.team());
                flushNamespace(step.key(name), pending);
            }
        });
        accounts.flush();
        applications.forEach((where, pending) -> {
            if (pending.stored == null) {
                // The name may have been another's, whose account is still kept.
                accounts.startMeter(Subject.of(Subject.Type.APPLICATION, where.namespace, where.application), true);
            }
        });
        applications.clear();
        namespaces.clear();
    }

    private void postInherited(String namespace, NamespaceEntry.Team before, NamespaceEntry.Team after) {
        if (Objects.equals(before.name(), after.name())) {
            accounts.add(
                    Subject.team(namespace, after.name()), after.inherited().minus(before.inherited()));
        } else {
            accounts.add(
                    Subject.team(namespace, before.name()), before.inherited().negated());
            accounts.add(Subject.team(namespace, after.name()), after.inherited());
        }
    }

    private void postPod(Meta meta, AppRef application, @Nullable String team, Figures change) {
        postTeam(meta.namespace(), team, change);
        if (step.keeping.pods()) {
            accounts.add(Subject.pod(meta, application), change);
        }
    }

    private void postToParents(String namespace, Pending<ApplicationEntry> pending, Figures before, Figures after) {
        AppRef was = pending.before.parent();
        AppRef is = pending.after.parent();
        if (was != null) {
            accounts.add(Subject.of(Subject.Type.PARENT, namespace, was), before.negated());
        }
        if (is != null) {
            accounts.add(Subject.of(Subject.Type.PARENT, namespace, is), after);
        }
    }

    /** To its defining object's team. */
    private void postBeyondPods(String namespace, Pending<ApplicationEntry> pending) {
        String was = pending.before.team();
        String is = pending.after.team();
        if (Objects.equals(was, is)) {
            postTeam(namespace, is, pending.after.beyondPods().minus(pending.before.beyondPods()));
        } else {
            postTeam(namespace, was, pending.before.beyondPods().negated());
            postTeam(namespace, is, pending.after.beyondPods());
        }
    }

    // What names no team is summed in the namespace, so that relabelling that moves one sum and not every pod.
    private void postTeam(String namespace, @Nullable String team, Figures change) {
        if (change.equals(Figures.NONE)) {
            return;
        } else if (team == null) {
            change(
                    namespace,
                    entry -> entry.with(new NamespaceEntry.Team(
                            entry.team().name(), entry.team().inherited().plus(change))));
        } else {
            accounts.add(Subject.team(namespace, team), change);
        }
    }

    private void flushApplication(NamespaceKey namespace, Pending<ApplicationEntry> pending, boolean figuresChanged) {
        ApplicationEntry entry = pending.after;
        Key<ApplicationEntry> key = Keys.application(step.cluster, namespace.namespace(), entry.application());
        String topicKey = namespace.keyOf(entry.application());
        if (!entry.exists()) {
            remove(key, Topic.APPLICATIONS, topicKey, entry.stamp());
            return;
        }
        if (pending.stored != null
                && !figuresChanged
                && entry.toRecord(namespace).equals(pending.stored.toRecord(namespace))) {
            step.store.put(key, entry);
            return;
        }
        ApplicationEntry stamped = entry.stamped(step.stamp());
        step.store.put(key, stamped);
        if (step.isSynced() && entry.isNewVersionOf(pending.before)) {
            step.publish(Topic.APPLICATIONS, topicKey, stamped.toRecord(namespace));
        } else {
            step.update(Topic.APPLICATIONS, topicKey, () -> stamped.toRecord(namespace));
        }
    }

    private void flushNamespace(NamespaceKey namespace, Pending<NamespaceEntry> pending) {
        NamespaceEntry entry = pending.after;
        Key<NamespaceEntry> key = Keys.namespaces(step.cluster).key(namespace.namespace());
        if (entry.objects() == 0) {
            remove(key, Topic.NAMESPACES, namespace.toString(), entry.stamp());
            return;
        }
        if (pending.stored == null || entry.showsChangeFrom(pending.stored)) {
            NamespaceEntry stamped = entry.stamped(step.stamp());
            step.update(Topic.NAMESPACES, namespace.toString(), () -> stamped.toRecord(namespace));
            entry = stamped;
        }
        step.store.put(key, entry);
    }

    private void remove(Key<?> key, Topic topic, String topicKey, Stamp stamp) {
        step.store.delete(key);
        if (stamp.published()) {
            step.publish(topic, topicKey, null);
        }
    }

    private void change(String namespace, AppRef application, UnaryOperator<ApplicationEntry> change) {
        Pending<ApplicationEntry> pending = pending(namespace, application);
        pending.after = change.apply(pending.after);
    }

    private Pending<ApplicationEntry> pending(String namespace, AppRef application) {
        return applications.computeIfAbsent(
                new InNamespace(namespace, application),
                unused -> new Pending<>(
                        step.store.get(Keys.application(step.cluster, namespace, application)),
                        () -> ApplicationEntry.empty(application, step.stamp())));
    }

    private NamespaceEntry change(String namespace, UnaryOperator<NamespaceEntry> change) {
        Pending<NamespaceEntry> pending = namespaces.computeIfAbsent(
                namespace,
                unused -> new Pending<>(
                        step.store.get(Keys.namespaces(step.cluster).key(namespace)),
                        () -> NamespaceEntry.empty(step.stamp())));
        pending.after = change.apply(pending.after);
        return pending.after;
    }
}
