package io.podledger.ingest.kafka;

import io.podledger.model.Failure;
import io.podledger.model.Topic;
import io.podledger.model.event.Source;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Holds what an ingester says of its cluster against what the leases say of those before it. */
record ClusterIdentity(Ingester.Settings settings, LeaseReader leases) {

    /** Throws a Failure if another cluster has the name, or this one has another. */
    Source following(Source own, @Nullable Source earlier) {
        leases.names().requireOnly(settings.cluster(), earlier == null ? own : own.after(earlier));
        if (earlier == null) {
            return own;
        } else if (own.conflictsWith(earlier)) {
            throw Failure.badInput("the name " + settings.cluster() + " belongs to another cluster ("
                    + describe(earlier) + ") than this one (" + describe(own) + "): choose another with --cluster");
        } else if (own.partitions() != earlier.partitions()) {
            throw Failure.badInput(Topic.EVENTS.named(settings.prefix()) + " has " + own.partitions()
                    + " partitions, but the books were opened on " + earlier.partitions()
                    + ", and that count is permanent");
        }
        return own.after(earlier);
    }

    List<String> optionsUnlikeTheLeases(Source source) {
        Source last = leases.identity();
        return last == null ? List.of() : source.optionsUnlike(last);
    }

    private static String describe(Source source) {
        return source.clusterUid() == null
                ? source.origin().name().toLowerCase(Locale.ROOT)
                : "kube-system UID " + source.clusterUid();
    }
}
