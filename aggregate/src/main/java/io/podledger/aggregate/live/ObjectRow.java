package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.Key;
import io.podledger.aggregate.store.Outputs;
import io.podledger.aggregate.store.Store;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.aggregate.store.codec.Codec;
import io.podledger.aggregate.store.codec.Encoded;
import io.podledger.aggregate.store.entry.ObjectEntry;
import io.podledger.aggregate.store.entry.Run;
import io.podledger.kinds.spi.Holding;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.Stored;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A name of one kind, and what the object that has it added to the books, so that exactly that is taken off again. */
final class ObjectRow extends NamespaceRow<ObjectEntry> {
    record Id(GroupKind kind, String name) implements NamespaceRow.Id<ObjectRow> {
        @Override
        public ObjectRow load(NamespaceState namespace) {
            return new ObjectRow(namespace, this, namespace.stored(() -> StoreKeys.object(namespace.name, kind, name)));
        }
    }

    /** An {@link ObjectEntry} whose object has been encoded already. */
    @Stored(ObjectEntry.LAYOUT)
    private record EncodedEntry(
            Encoded object,
            @Nullable Problem problem,
            long touched,
            @Nullable Holding holding,
            @Nullable AppRef defines,
            @Nullable Run run,
            @Nullable String team,
            Map<String, String> labels,
            @Nullable Instant seenAt) {}

    final Id id;

    /** Absent while no object has the name. */
    @Nullable
    String uid;

    /** Why its latest version could not be read, or counted. */
    @Nullable
    Problem problem;

    /** The offset of the last event about it, by which a sweep knows that a list had it. */
    long touched = -1;

    @Nullable
    Holding holding;

    @Nullable
    AppRef defines;

    @Nullable
    Run run;

    @Nullable
    String team;

    /** Those that are kept. */
    Map<String, String> labels = Map.of();

    /** When it was last seen outside a gap. Its figures may have begun then, so none are taken off the time before. */
    @Nullable
    Instant seenAt;

    /** As it was loaded, until the row changes. */
    private @Nullable KubeObject object;

    /** The facts wait for the commit as bytes: in dozens of small parts they would keep the collector busy. Once written, they are seldom needed again. */
    private @Nullable Encoded encoded;

    private ObjectRow(NamespaceState namespace, Id id, @Nullable ObjectEntry stored) {
        super(namespace, stored != null);
        this.id = id;
        if (stored != null) {
            object = stored.object();
            uid = object.meta().uid();
            problem = stored.problem();
            touched = stored.touched();
            holding = stored.holding();
            defines = stored.defines();
            run = stored.run();
            team = stored.team();
            labels = stored.labels();
            seenAt = stored.seenAt();
        }
    }

    /** Its last readable facts. */
    KubeObject object() {
        if (encoded != null) {
            return Codec.decode(encoded.bytes(), KubeObject.class);
        }
        return object != null
                ? object
                : requireNonNull(namespace.cluster.commit.get(key())).object();
    }

    /** Has the next commit write it, with those facts. */
    void store(KubeObject facts) {
        object = null;
        encoded = new Encoded(Codec.encode(facts, KubeObject.class));
        uid = facts.meta().uid();
        changed();
    }

    void delete() {
        object = null;
        encoded = null;
        uid = null;
        problem = null;
        touched = -1;
        holding = null;
        defines = null;
        run = null;
        team = null;
        labels = Map.of();
        seenAt = null;
        changed();
    }

    @Nullable
    Holder holder(Meta meta) {
        return holding == null ? null : new Holder(meta, holding, team, labels, defines != null);
    }

    /** Whether a holding is all that it added. */
    boolean onlyHolds() {
        return holding != null && defines == null && problem == null;
    }

    @Override
    protected Id id() {
        return id;
    }

    @Override
    protected Key<ObjectEntry> key() {
        return StoreKeys.object(namespace.name, id.kind, id.name);
    }

    @Override
    protected @Nullable ObjectEntry entry() {
        return exists()
                ? new ObjectEntry(object(), problem, touched, holding, defines, run, team, labels, seenAt)
                : null;
    }

    @Override
    protected boolean exists() {
        return uid != null;
    }

    @Override
    protected int write(Store store, Key<ObjectEntry> key, Outputs outputs) {
        byte[] entry = encoded == null
                ? null
                : Codec.encode(
                        new EncodedEntry(encoded, problem, touched, holding, defines, run, team, labels, seenAt),
                        EncodedEntry.class);
        store.putEncoded(key, entry);
        return entry == null ? 0 : entry.length;
    }

    @Override
    int retained(int encodedBytes) {
        return onlyHolds() ? 0 : encodedBytes;
    }

    @Override
    protected void written(int encodedBytes) {
        encoded = null;
        super.written(encodedBytes);
    }
}
