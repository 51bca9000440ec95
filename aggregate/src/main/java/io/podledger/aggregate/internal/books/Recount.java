package io.podledger.aggregate.internal.books;

import io.podledger.aggregate.internal.commit.StoreKeys;
import io.podledger.aggregate.ledger.PodRef;
import io.podledger.aggregate.ledger.Vocabulary;
import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.internal.commit.Commit;
import io.podledger.aggregate.ledger.ApplicationEntry;
import io.podledger.aggregate.ledger.NamespaceEntry;
import io.podledger.aggregate.ledger.ObjectEntry;
import io.podledger.aggregate.ledger.internal.Branch;
import io.podledger.aggregate.ledger.internal.Counts;
import io.podledger.aggregate.store.Range;
import io.podledger.aggregate.store.Row;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.QuotaFacts;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.internal.kind.Meaning;
import io.podledger.model.internal.kind.Supply;
import io.podledger.model.internal.kind.Trait;
import io.podledger.model.internal.profile.Tags;
import io.podledger.model.output.Figures;
import io.podledger.model.quota.QuotaUse;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.Holding;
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

    private final Journal journal;
    private final NamespaceBook book;
    private final Commit store;
    private final Map<AppRef, Sums> applications = new LinkedHashMap<>();
    private final Map<String, QuotaFacts> quotas = new TreeMap<>();
    private final List<Posting.Change> whole = new ArrayList<>();
    private final List<Supply> nodes = new ArrayList<>();
    private @Nullable String team;
    private Amount byKind = Amount.NONE;
    private long objects;
    private long unreadable;

    Recount(Journal journal) {
        this.journal = journal;
        this.book = journal.book;
        this.store = book.cluster.commit;
    }

    /** Returns how many objects there are. */
    int run(Collection<GroupKind> kinds) {
        book.distrustCache();
        for (GroupKind kind : kinds) {
            // A few at a time, since a large namespace's objects would not fit the heap.
            Range<ObjectEntry> range = StoreKeys.objects(book.name.cluster(), kind).under(book.name.namespace());
            for (List<Row<ObjectEntry>> rows = store.rows(range, null, Event.SWEEP_STEP);
                    !rows.isEmpty();
                    rows = rows.size() < Event.SWEEP_STEP
                            ? List.of()
                            : store.rows(range, rows.get(rows.size() - 1).name(), Event.SWEEP_STEP)) {
                rows.forEach(row -> add(row.value()));
            }
        }
        store.rows(StoreKeys.applications(book.name.cluster()).under(book.name.namespace()))
                .forEach(row -> sumsOf(row.value().application()));
        applications.forEach(this::check);
        List<ApplicationBook> all = checkTrees();
        boolean itemizing = !book.isItemized();
        checkCounts(all);
        itemizing &= book.isItemized();
        if (itemizing) {
            book.team = new NamespaceEntry.Team(book.team(), Figures.NONE);
        }
        if (!Objects.equals(team, book.team())) {
            book.foundWrong("the namespace's counts");
            book.team = new NamespaceEntry.Team(team, book.team.inherited());
        }
        if (book.isFoundWrong()) {
            all.forEach(application -> Tagging.check(journal, application));
            Tagging.settle(journal);
        }
        all.forEach(this::post);
        checkNamespace();
        journal.recounted(new Posting.Recounted(
                whole,
                all.stream()
                        .filter(one -> one.branch.hasTree())
                        .map(parent -> new Posting.TreeChange(parent.name, parent.heldInTree(), false))
                        .toList(),
                all.stream().map(one -> one.snapshot().ownWaiting()).reduce(Amount.NONE, Amount::plus),
                nodes,
                itemizing));
        return (int) objects;
    }

    private void add(ObjectEntry entry) {
        KubeObject object = entry.object();
        if (book.cluster.recounts.isLeftOver(entry)) {
            book.foundWrong("objects");
            book.object(object.kind(), object.meta().name()).delete();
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
        } else if (entry.holding() == null && !QuotaTable.FULL.equals(entry.problem())) {
            Meaning meaning = Kinds.meaningOf(object);
            Optional.ofNullable(meaning.quota())
                    .ifPresent(quota -> quotas.put(object.meta().name(), quota));
            Optional.ofNullable(meaning.supply()).ifPresent(nodes::add);
        }
    }

    private Sums sumsOf(AppRef application) {
        return applications.computeIfAbsent(application, name -> new Sums());
    }

    private void check(AppRef name, Sums sums) {
        ApplicationBook application = book.application(name);
        List<Holding> pods = sums.pods.stream().map(Held::holding).toList();
        ApplicationEntry.Defined defined = definitionOf(application, sums.definers);
        if (!application.isSumOf(pods, defined)) {
            book.foundWrong("applications");
            journal.changing(name).setTo(pods, defined);
            sums.pods.stream()
                    .filter(pod -> pod.labels != null)
                    .forEach(pod -> application.describe(
                            profile -> profile.withMember(Tags.of(pod.team, requireNonNull(pod.labels)))));
        }
    }

    /** Adds each parent up from its children, the deepest first. Returns all the applications. */
    private List<ApplicationBook> checkTrees() {
        applications.keySet().forEach(name -> Trees.relink(journal, book.application(name)));
        var depths = new LinkedHashMap<ApplicationBook, Integer>();
        for (AppRef name : applications.keySet()) {
            List<AppRef> ancestors = book.application(name).ancestors();
            depths.put(book.application(name), ancestors.size());
            for (int i = 0; i < ancestors.size(); i++) {
                depths.put(book.application(ancestors.get(i)), ancestors.size() - 1 - i);
            }
        }
        List<ApplicationBook> all = depths.keySet().stream()
                .sorted(Comparator.comparing(depths::get, Comparator.reverseOrder()))
                .toList();
        var sums = new HashMap<AppRef, Branch>();
        for (ApplicationBook application : all) {
            Branch sum = sums.getOrDefault(application.name, Branch.NONE);
            Branch due = application.branch.over(sum.children(), sum.below());
            if (!due.equals(application.branch)) {
                book.foundWrong("trees");
                journal.changing(application.name).branch = due;
            }
            AppRef parent = due.joinedTo();
            if (parent != null && application.exists()) {
                Branch siblings = sums.getOrDefault(parent, Branch.NONE);
                sums.put(
                        parent,
                        siblings.over(
                                siblings.children() + 1,
                                siblings.below().plus(application.snapshot().subtotal())));
            }
        }
        return all;
    }

    private void post(ApplicationBook application) {
        applications
                .getOrDefault(application.name, new Sums())
                .pods
                .forEach(held -> post(
                        application, held.team, held.pod, Journal.figuresOf(held.holding), held.holding.quotaUse()));
        Claim claim = Claim.of(application.snapshot());
        post(application, claim.team(), null, claim.figures(), claim.pending());
    }

    /** Where several objects can define it, such as drivers with one id, the last to have changed does, until it goes. */
    private ApplicationEntry.@Nullable Defined definitionOf(ApplicationBook application, List<ObjectEntry> definers) {
        ApplicationEntry.Defined stored = application.defined();
        for (ObjectEntry entry : definers) {
            KubeObject object = entry.object();
            Definition definition = book.meaningOf(object, entry.labels() != null).definition();
            if (definition != null && stored != null && Vocabulary.EXCEEDED.equals(entry.problem())) {
                return stored;
            } else if (definition != null
                    && (application.name.equals(
                                    AppRef.of(object.kind(), object.meta().name()))
                            || (stored != null
                                    && stored.uid().equals(object.meta().uid())))) {
                return ApplicationEntry.Defined.of(definition, object.meta(), entry.problem(), entry.team(), entry.labels());
            }
        }
        return null;
    }

    private void post(
            ApplicationBook application,
            @Nullable String own,
            @Nullable PodRef pod,
            Figures figures,
            QuotaUse use) {
        whole.add(
                new Posting.Change(application.name, application.parent(), application.teamOf(own), pod, figures, use));
    }

    private void checkNamespace() {
        var inherited = new NamespaceEntry.Team(
                team,
                whole.stream()
                        .filter(change ->
                                change.team().inherited() && !change.team().itemized())
                        .map(Posting.Change::figures)
                        .reduce(Figures.NONE, Figures::plus));
        if (book.objects != objects
                || book.unreadable != unreadable
                || !book.quotas.equals(quotas)
                || !book.team.equals(inherited)) {
            book.foundWrong("the namespace's counts");
            book.objects = objects;
            book.unreadable = unreadable;
            book.quotas = quotas;
            book.team = inherited;
        }
    }

    private void checkCounts(List<ApplicationBook> all) {
        long reservations =
                all.stream().filter(one -> one.reservation() != null).count();
        Counts was = book.counts;
        if (book.reservations != reservations || (was != null && !was.objects().equals(byKind))) {
            book.foundWrong("the namespace's counts");
        }
        book.reservations = reservations;
        if (was == null
                ? book.cluster.isDetailed() && objects > 0
                : !was.objects().equals(byKind)) {
            book.counts = new Counts(byKind, was == null ? List.of() : was.counted());
            store.changed(book);
        }
    }
}
