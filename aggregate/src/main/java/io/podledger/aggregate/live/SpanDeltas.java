package io.podledger.aggregate.live;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.store.entry.ApplicationEntry;
import io.podledger.kinds.spi.Holding;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Supply;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.facts.Meta;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells the spans what an object holds or offers after an event, and when it ceased to declare. */
record SpanDeltas(Namespaces namespaces) {

    /** With no metadata, the object has gone. */
    void holds(ObjectRow row, @Nullable Meta meta, @Nullable Holding was, @Nullable Supply supply, Dates dates) {
        ChangeSet changes = namespaces.changesTo(row.namespace());
        String uid = meta == null ? requireNonNull(row.uid) : meta.uid();
        Holder is = meta == null ? null : row.holder(meta);
        if (was != null || is != null) {
            changes.add(new Delta.Held(row.id.kind(), uid, was == null ? null : was.application(), is, dates));
        } else if (Kinds.has(row.id.kind(), Trait.SUPPLIES)) {
            changes.add(new Delta.Supplied(uid, meta, supply, dates));
        }
    }

    void declarationEnded(ObjectRow row, @Nullable Instant at) {
        if (at != null && at.isBefore(namespaces.cluster.now()) && row.defines != null) {
            namespaces.changesTo(row.namespace()).add(new Delta.DeclarationEnded(row.defines, at));
        }
    }

    static boolean isDeclaring(ObjectRow row) {
        ApplicationEntry.Defined defined = row.defines == null
                ? null
                : row.namespace().application(row.defines).defined();
        return defined != null && defined.uid().equals(row.uid) && defined.declared() != null;
    }
}
