package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.Commit;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.account.PodRef;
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
import io.podledger.kinds.spi.Supply;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Figures;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.quota.QuotaUse;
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
    /** What an object holds, and for whom. */
    private record Held(
            PodRef pod,
            Holding holding,
            @Nullable String team,
            @Nullable Map<String, String> labels) {}

    /** One application, as its objects give it. */
    private static final class Sums {
        private final List<Held> pods = new ArrayList<>();
        private final List<ObjectEntry> definers = new ArrayList<>();
    }

    private final ChangeSet changes;
    private final NamespaceState namespace;
    private final Commit store;
    private final Map<AppRef, Sums> applications = new LinkedHashMap<>();
    private final Map<String, QuotaFacts> quotas = new TreeMap<>();
    private final List<Delta.Change> whole = new ArrayList<>();
    private final List<Supply> nodes = new ArrayList<>();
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
        boolean itemizing = !namespace.isItemized();
        checkCounts(all);
        itemizing &= namespace.isItemized();
        if (itemizing) {
            namespace.team = new NamespaceEntry.Team(namespace.team(), Figures.NONE);
        }
        if (!Objects.equals(team, namespace.team())) {
            namespace.foundWrong("the namespace's counts");
            namespace.team = new NamespaceEntry.Team(team, namespace.team.inherited());
        }
        if (namespace.isFoundWrong()) {
            all.forEach(application -> Tagging.check(changes, application));
            Tagging.settle(changes);
        }
        all.forEach(this::addToWhole);
        checkNamespace();
        changes.recounted(new Delta.Recounted(
                whole,
                all.stream()
                        .filter(one -> one.branch.hasTree())
                        .map(parent -> new Delta.TreeChange(parent.name, parent.heldInTree(), false))
                        .toList(),
                all.stream().map(one -> one.snapshot().ownWaiting()).reduce(Amount.NONE, Amount::plus),
                nodes,
                itemizing));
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
        if (entry.holding() != null) {
            var pod = new PodRef(
                    object.meta().name(), object.meta().uid(), entry.holding().nodeClass());
            sumsOf(entry.holding().application())
                    .pods
                    .add(new Held(pod, entry.holding(), entry.team(), entry.labels()));
        }
        if (entry.defines() != null) {
            sumsOf(entry.defines()).definers.add(entry);
        } else if (Kinds.has(object.kind(), Trait.NAMESPACE)) {
            team = entry.team();
        } else if (entry.holding() == null && !NamespaceQuotas.FULL.equals(entry.problem())) {
            Contribution contribution = Kinds.contributionOf(object);
            Optional.ofNullable(contribution.quota())
                    .ifPresent(quota -> quotas.put(object.meta().name(), quota));
            Optional.ofNullable(contribution.supply()).ifPresent(nodes::add);
        }
    }

    private Sums sumsOf(AppRef application) {
        return applications.computeIfAbsent(application, name -> new Sums());
    }

    private void check(AppRef name, Sums sums) {
        ApplicationState application = namespace.application(name);
        List<Holding> pods = sums.pods.stream().map(Held::holding).toList();
        ApplicationEntry.Defined defined = definitionOf(application, sums.definers);
        if (!application.isSumOf(pods, defined)) {
            namespace.foundWrong("applications");
            changes.changing(name).setTo(pods, defined);
            sums.pods.stream()
                    .filter(pod -> pod.labels != null)
                    .forEach(pod -> application.describe(
                            profile -> profile.withMember(Tags.of(pod.team, requireNonNull(pod.labels)))));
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
        applications
                .getOrDefault(application.name, new Sums())
                .pods
                .forEach(held -> addToWhole(
                        application, held.team, held.pod, ChangeSet.figuresOf(held.holding), held.holding.quotaUse()));
        Unstarted unstarted = Unstarted.of(application.snapshot());
        addToWhole(application, unstarted.team(), null, unstarted.figures(), unstarted.pending());
    }

    /** Where several objects can define it, such as drivers with one id, the last to have changed does, until it goes. */
    private ApplicationEntry.@Nullable Defined definitionOf(ApplicationState application, List<ObjectEntry> definers) {
        ApplicationEntry.Defined stored = application.defined();
        for (ObjectEntry entry : definers) {
            KubeObject object = entry.object();
            Definition definition =
                    namespace.contributionOf(object, entry.labels() != null).definition();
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

    private void addToWhole(
            ApplicationState application, @Nullable String own, @Nullable PodRef pod, Figures figures, QuotaUse use) {
        whole.add(new Delta.Change(application.name, application.parent(), application.teamOf(own), pod, figures, use));
    }

    private void checkNamespace() {
        var inherited = new NamespaceEntry.Team(
                team,
                whole.stream()
                        .filter(change ->
                                change.team().inherited() && !change.team().itemized())
                        .map(Delta.Change::figures)
                        .reduce(Figures.NONE, Figures::plus));
        if (namespace.objects != objects
                || namespace.unreadable != unreadable
                || !namespace.quotas.equals(quotas)
                || !namespace.team.equals(inherited)) {
            namespace.foundWrong("the namespace's counts");
            namespace.objects = objects;
            namespace.unreadable = unreadable;
            namespace.quotas = quotas;
            namespace.team = inherited;
        }
    }

    private void checkCounts(List<ApplicationState> all) {
        long reservations =
                all.stream().filter(one -> one.reservation() != null).count();
        ObjectCounts was = namespace.counts;
        if (namespace.reservations != reservations
                || (was != null && !was.objects().equals(byKind))) {
            namespace.foundWrong("the namespace's counts");
        }
        namespace.reservations = reservations;
        if (was == null
                ? namespace.cluster.isDetailed() && objects > 0
                : !was.objects().equals(byKind)) {
            namespace.counts = new ObjectCounts(byKind, was == null ? List.of() : was.counted());
            store.changed(namespace);
        }
    }
}
