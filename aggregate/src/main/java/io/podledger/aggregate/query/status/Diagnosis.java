package io.podledger.aggregate.query.status;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.query.QueryRouter;
import io.podledger.aggregate.query.SyncStatus;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.store.StoreKeys;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.event.Event;
import io.podledger.model.event.KindStatus;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Says in words why a cluster's figures cannot be trusted. The words hold no times, so that they change only with the cause. */
final class Diagnosis {
    private static final long MOST_SKEW_SECONDS = 120;

    private Diagnosis() {}

    /** It asks no other instance. */
    static List<String> ofInstance(QueryRouter router, boolean routine) {
        var problems = new LinkedHashSet<>(router.partitions().troubles());
        for (int partition = 0; partition < router.partitions().count(); partition++) {
            try {
                problems.addAll(router.partitions()
                        .read(
                                partition,
                                store -> store.rows(StoreKeys.clusters()).stream()
                                        .flatMap(cluster -> Stream.ofNullable(SyncStatus.find(store, cluster.name())))
                                        .flatMap(sync -> of(sync, router.viewer(), routine).stream())
                                        .toList()));
            } catch (Failure elsewhere) {
                // Its owner speaks for it.
            }
        }
        return List.copyOf(problems);
    }

    static List<String> of(SyncStatus sync, Viewer viewer, boolean routine) {
        var causes = new ArrayList<String>();
        if (sync.isSilent(viewer.now())) {
            causes.add(
                    sync.progress().clock().isAfter(viewer.now())
                            ? "its events are stamped in the future: ingest's clock is ahead, or this machine's is behind"
                            : "no event is newer than " + Event.MAX_SILENCE.toSeconds()
                                    + " s: its ingester is down or cannot reach Kafka, or serve is catching up");
        }
        if (sync.warnings().clockBehindSeconds() != null) {
            causes.add(
                    "ingest's clock is behind the time that the books have reached, so they count no time: set it right");
        }
        if (Math.abs(requireNonNullElse(sync.entry().clockSkewSeconds(), 0L)) > MOST_SKEW_SECONDS) {
            causes.add("ingest's clock and the API server's are minutes apart: set the wrong one right");
        }
        if (sync.warnings().unreadSince() != null) {
            causes.add("its figures lack events that this release cannot read: upgrade serve, then restart ingest");
        }
        var kinds = new TreeMap<KindStatus.Reason, List<String>>();
        sync.freshness(viewer, null).staleKinds().forEach((kind, status) -> {
            if (requireNonNull(sync.entry().watches().get(kind)).outdates(null) || kind.equals(GroupKind.POD)) {
                kinds.computeIfAbsent(
                                requireNonNullElse(status.reason(), KindStatus.Reason.SILENT),
                                reason -> new ArrayList<>())
                        .add(kind.toString());
            }
        });
        if (!routine) {
            kinds.remove(KindStatus.Reason.SYNCING);
        }
        kinds.forEach((reason, names) -> causes.add(of(reason, names)));
        return causes.stream()
                .map(cause -> "cluster " + sync.cluster() + ": " + cause)
                .toList();
    }

    private static String of(KindStatus.Reason reason, List<String> names) {
        String kinds = names.size() > 3 ? names.size() + " kinds" : String.join(", ", names);
        return switch (reason) {
            case SYNCING -> "a full sync is under way";
            case FORBIDDEN -> "ingest is forbidden to list and watch " + kinds;
            case UNREACHABLE ->
                "the API server is away, or refuses or throttles ingest, for " + kinds + ": ingest's log says which";
            case SILENT -> "the watch has gone silent for " + kinds;
        };
    }
}
