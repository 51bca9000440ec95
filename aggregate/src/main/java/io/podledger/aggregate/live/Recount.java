package io.podledger.aggregate.live;

import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.aggregate.store.entry.NamespaceEntry;
import io.podledger.aggregate.store.entry.ObjectCounts;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.Tags;
import io.podledger.aggregate.store.entry.TreePosition;
import io.podledger.aggregate.store.entry.UsedNames;
import io.podledger.kinds.spi.Contribution;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.QuotaFacts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds one namespace up again from its stored objects, and sets its books to that. The projections then check theirs. */
final class Recount {

    /** One application, as its objects give it. */
    private static final class Sums {
        private final List<Holder> pods = new ArrayList<>();
        private final List<ObjectEntry> definers = new ArrayList<>();
    }

    private final ChangeSet changes;
    private final NamespaceState namespace;
    private final Commit store;
    private final Map<AppRef, Sums> applications = new LinkedHashMap<>();
    private final Map<String, QuotaFacts> quotas = new TreeMap<>();
    private final List<Delta.Change> whole = new ArrayList<>();
    private final List<Delta> present = new ArrayList<>();
    private @Nullable String team;
    private Amount byKind = Amount.NONE;
    private long objects;
    private long unreadable;

    Recount(ChangeSet changes) {
        this.changes = changes;
        this.namespace = changes.namespace;
        this.store = namespace.cluster.commit;
    }

    /** Returns how many objects there are. */
    int run(Collection<GroupKind> kinds) {
        namespace.distrustCache();
        for (GroupKind kind : kinds) {
            // A few at a time, since a large namespace's objects would not fit the heap.
            Range<ObjectEntry> range =
                    StoreKeys.objects(namespace.name.cluster(), kind).under(namespace.name.namespace());
            for (List<Row<ObjectEntry>> rows = store.rows(range, null, Event.SWEEP_STEP);
                    !rows.isEmpty();
                    rows = rows.size() < Event.SWEEP_STEP
                            ? List.of()
                            : store.rows(range, rows.get(rows.size() - 1).name(), Event.SWEEP_STEP)) {
                rows.forEach(row -> add(row.value()));
            }
        }
        store.rows(StoreKeys.applications(namespace.name.cluster()).under(namespace.name.namespace()))
                .forEach(row -> sumsOf(row.value().application()));
        applications.forEach(this::check);
        List<ApplicationState> all = checkTrees();
        checkCounts(all);
        if (!Objects.equals(team, namespace.team())) {
            namespace.foundWrong("the namespace's counts");
            namespace.team = new NamespaceEntry.Team(team);
        }
        if (namespace.isFoundWrong()) {
            all.forEach(application -> Tagging.check(changes, application));
            Tagging.settle(changes);
        }
        all.forEach(this::addToWhole);
        checkNamespace();
        changes.recounted(new Delta.Recounted(
                whole,
                all.stream().map(one -> one.snapshot().ownWaiting()).reduce(Amount.NONE, Amount::plus),
                present));
        return (int) objects;
    }

    private void add(ObjectEntry entry) {
        KubeObject object = entry.object();
        if (namespace.cluster.recounts.isLeftOver(entry)) {
            namespace.foundWrong("objects");
            namespace.object(object.kind(), object.meta().name()).delete();
            return;
        }
        objects++;
        byKind = byKind.plus(Kinds.oneOf(object.kind()));
        unreadable += entry.problem() == null ? 0 : 1;
        Meta meta = object.meta();
        Holding holding = entry.holding();
        if (holding != null) {
            // Of a large namespace's objects, only this much is kept on the heap.
            var brief = new Meta(
                    meta.namespace(),
                    meta.name(),
                    meta.uid(),
                    null,
                    meta.creationTimestamp(),
                    null,
                    null,
                    Map.of(),
                    Map.of(),
                    meta.owners(),
                    null);
            var holder = new Holder(brief, holding, entry.team(), entry.labels(), entry.defines() != null);
            sumsOf(holding.application()).pods.add(holder);
            present.add(new Delta.Held(object.kind(), meta.uid(), null, holder, Dates.NONE));
        }
        if (entry.defines() != null && entry.run() != null && !entry.run().hasEnded()) {
            present.add(new Delta.RunBegan(meta.uid(), entry.defines(), false));
        }
        if (entry.defines() != null) {
            sumsOf(entry.defines()).definers.add(entry);
        } else if (Kinds.has(object.kind(), Trait.NAMESPACE)) {
            team = entry.team();
        } else if (entry.holding() == null && !NamespaceQuotas.FULL.equals(entry.problem())) {
            Contribution contribution = Kinds.contributionOf(object);
            Optional.ofNullable(contribution.quota())
                    .ifPresent(quota -> quotas.put(object.meta().name(), quota));
            Optional.ofNullable(contribution.supply())
                    .ifPresent(supply -> present.add(new Delta.Supplied(meta.uid(), meta, supply, Dates.NONE)));
        }
    }

    private Sums sumsOf(AppRef application) {
        return applications.computeIfAbsent(application, name -> new Sums());
    }

    private void check(AppRef name, Sums sums) {
        ApplicationState application = namespace.application(name);
        List<Holding> pods = sums.pods.stream().map(Holder::holding).toList();
        ApplicationEntry.Defined defined = definitionOf(application, sums.definers);
        if (!application.isSumOf(pods, defined)) {
            namespace.foundWrong("applications");
            changes.changing(name).setTo(pods, defined);
            sums.pods.forEach(
                    pod -> application.describe(profile -> profile.withMember(Tags.of(pod.team(), pod.labels()))));
        }
    }

    /** Adds each parent up from its children, the deepest first. Returns all the applications. */
    private List<ApplicationState> checkTrees() {
        applications.keySet().forEach(name -> ApplicationTrees.relink(changes, namespace.application(name)));
        var depths = new LinkedHashMap<ApplicationState, Integer>();
        for (AppRef name : applications.keySet()) {
            List<AppRef> ancestors = namespace.application(name).ancestors();
            depths.put(namespace.application(name), ancestors.size());
            for (int i = 0; i < ancestors.size(); i++) {
                depths.put(namespace.application(ancestors.get(i)), ancestors.size() - 1 - i);
            }
        }
        List<ApplicationState> all = depths.keySet().stream()
                .sorted(Comparator.comparing(depths::get, Comparator.reverseOrder()))
                .toList();
        var sums = new HashMap<AppRef, TreePosition>();
        for (ApplicationState application : all) {
            TreePosition sum = sums.getOrDefault(application.name, TreePosition.NONE);
            TreePosition due = application.branch.over(sum.children(), sum.below());
            if (!due.equals(application.branch)) {
                namespace.foundWrong("trees");
                changes.changing(application.name).branch = due;
            }
            AppRef parent = due.joinedTo();
            if (parent != null && application.exists()) {
                TreePosition siblings = sums.getOrDefault(parent, TreePosition.NONE);
                sums.put(
                        parent,
                        siblings.over(
                                siblings.children() + 1,
                                siblings.below().plus(application.snapshot().subtotal())));
            }
        }
        return all;
    }

    private void addToWhole(ApplicationState application) {
        for (Holder pod : applications.getOrDefault(application.name, new Sums()).pods) {
            whole.add(new Delta.Change(
                    application.name,
                    ChangeSet.figuresOf(pod.holding()),
                    pod.holding().quotaUse()));
        }
        Unstarted unstarted = Unstarted.of(application.snapshot());
        whole.add(new Delta.Change(application.name, unstarted.figures(), unstarted.pending()));
        present.add(new Delta.Declares(application, Unstarted.NONE, unstarted));
    }

    /** Where several objects can define it, such as drivers with one id, the last to have changed does, until it goes. */
    private ApplicationEntry.@Nullable Defined definitionOf(ApplicationState application, List<ObjectEntry> definers) {
        ApplicationEntry.Defined stored = application.defined();
        for (ObjectEntry entry : definers) {
            KubeObject object = entry.object();
            Definition definition = namespace.contributionOf(object).definition();
            if (definition != null && stored != null && UsedNames.EXCEEDED.equals(entry.problem())) {
                return stored;
            } else if (definition != null
                    && (application.name.equals(
                                    AppRef.of(object.kind(), object.meta().name()))
                            || (stored != null
                                    && stored.uid().equals(object.meta().uid())))) {
                return ApplicationEntry.Defined.of(
                        definition, object.meta(), entry.problem(), entry.team(), entry.labels());
            }
        }
        return null;
    }

    private void checkNamespace() {

        if (namespace.objects != objects || namespace.unreadable != unreadable || !namespace.quotas.equals(quotas)) {
            namespace.foundWrong("the namespace's counts");
            namespace.objects = objects;
            namespace.unreadable = unreadable;
            namespace.quotas = quotas;
        }
    }

    private void checkCounts(List<ApplicationState> all) {
        long reservations =
                all.stream().filter(one -> one.reservation() != null).count();
        if (namespace.reservations != reservations
                || !namespace.counts.objects().equals(byKind)) {
            namespace.foundWrong("the namespace's counts");
            namespace.reservations = reservations;
            namespace.counts = new ObjectCounts(byKind, namespace.counts.counted());
        }
    }
}
