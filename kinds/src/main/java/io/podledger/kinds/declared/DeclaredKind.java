package io.podledger.kinds.declared;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchPods.Group;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.event.KindDeclaration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads objects as a declaration says. */
public final class DeclaredKind {
    private final KindDeclaration kind;

    private DeclaredKind(KindDeclaration kind) {
        this.kind = kind;
    }

    /** Those that are built in, and then the declared ones. */
    public static List<KindSpec<?>> allWith(List<KindDeclaration> declared) {
        return Stream.<KindSpec<?>>concat(
                        Kinds.ALL.stream(),
                        declared.stream()
                                .filter(kind -> Kinds.find(kind.groupKind()).isEmpty())
                                .map(DeclaredKind::of))
                .toList();
    }

    /** Ingest asks the API server for its true plural. */
    private static KindSpec<?> of(KindDeclaration kind) {
        KindSpec<?> job = BatchKinds.job(
                kind.groupKind(), kind.version(), kind.groupKind().usualPlural(), new DeclaredKind(kind)::read);
        return kind.podSets().isEmpty() ? job.with(Trait.SIZED_BY_CHILDREN) : job;
    }

    private BatchFacts read(Field object) {
        String suspended = kind.suspended();
        return BatchFacts.of(
                object, this::pods, suspended != null && object.at(suspended).isTrue(), status(object));
    }

    private BatchPods pods(Field object) {
        if (kind.podSets().isEmpty()) {
            return BatchPods.unknown("the declaration of its kind has no podSets");
        }
        var groups = new ArrayList<Group>();
        for (KindDeclaration.Pods set : kind.podSets()) {
            Field template = object.at(set.template());
            Field replicas = set.replicas() == null ? null : object.at(set.replicas());
            long count = replicas == null ? 1 : replicas.count(1);
            if (template.isPresent()) {
                groups.add(Group.ofSpec(
                        set.name(), template.get("containers").isPresent() ? template : template.get("spec"), count));
            } else if (count > 0 && replicas != null && replicas.isPresent()) {
                return BatchPods.unknown("it has replicas of " + set.name() + ", and nothing at " + set.template());
            }
        }
        // A role may be optional, but an object with none more likely shows a wrong path.
        return groups.isEmpty()
                ? BatchPods.unknown("it has nothing at " + kind.podSets().get(0).template())
                : BatchPods.of(List.copyOf(groups));
    }

    private BatchStatus status(Field object) {
        if (kind.conditions() != null) {
            return BatchStatus.ofConditions(object.at(kind.conditions()), kind.succeeded(), kind.failed());
        }
        String state = kind.state() == null ? "Active" : object.at(kind.state()).fact("Pending");
        boolean succeeded = kind.succeeded().contains(state);
        return BatchStatus.of(
                state,
                null,
                succeeded || kind.failed().contains(state)
                        ? new BatchStatus.End(succeeded, null, succeeded ? null : state, null)
                        : null);
    }
}
