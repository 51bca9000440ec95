package io.podledger.aggregate.query;

import io.podledger.aggregate.store.StoreKeys;
import io.podledger.model.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the cluster that a question is about. One is shared by a server's requests, and spares most of them a scan. */
public final class Clusters {
    private static final Duration REMEMBERED = Duration.ofSeconds(1);

    /** The names follow it, with commas. */
    public static final String NAME_ONE = "name a cluster, with --cluster or ?cluster=: there are ";

    public record Known(String name, boolean retired, boolean silent) {}

    /** Every partition hears from every cluster, so any can tell. */
    public record All() implements PartitionQuery<List<Known>> {
        @Override
        public List<Known> run(Replica replica, Viewer viewer) {
            return replica.rows(StoreKeys.clusters()).stream()
                    .flatMap(row -> Stream.ofNullable(SyncStatus.find(replica, row.name())))
                    .map(sync -> new Known(sync.cluster(), sync.entry().isRetired(), sync.isSilent(viewer.now())))
                    .toList();
        }
    }

    private record Cached(Instant at, List<Known> clusters) {}

    private volatile Cached last = new Cached(Instant.EPOCH, List.of());

    /** The cluster that was asked for, or the only one. A refusal never rests on what is remembered. */
    String find(@Nullable String asked, Partitions partitions, Viewer viewer) {
        if (asked != null && !viewer.grant().sees(asked)) {
            throw Grant.refusal("cluster " + asked);
        }
        Cached recent = last;
        boolean fresh = Duration.between(recent.at, viewer.now()).abs().compareTo(REMEMBERED) < 0;
        String remembered = fresh ? choose(asked, visible(recent.clusters, viewer)) : null;
        if (remembered != null) {
            return remembered;
        }
        return among(read(partitions, viewer), asked, viewer);
    }

    List<String> all(Partitions partitions, Viewer viewer) {
        List<Known> known = read(partitions, viewer);
        return known.isEmpty()
                ? List.of(among(known, null, viewer))
                : current(known).stream().map(Known::name).toList();
    }

    /** The same, among those that the viewer may see. */
    public static String among(List<Known> all, @Nullable String asked, Viewer viewer) {
        if (asked != null && !viewer.grant().sees(asked)) {
            throw Grant.refusal("cluster " + asked);
        }
        String found = choose(asked, all);
        if (found == null) {
            throw all.isEmpty() && !viewer.grant().isUnconfined()
                    ? Failure.unavailable("nothing is known of the clusters that this token is for")
                    : refusal(asked, current(all));
        }
        return found;
    }

    /** Those that the viewer may see. */
    private List<Known> read(Partitions partitions, Viewer viewer) {
        Iterator<Integer> others = partitions.nearestFirst().iterator();
        while (true) {
            try {
                List<Known> all = QueryRouter.await(partitions.ask(others.next(), new All(), viewer));
                last = new Cached(viewer.now(), all);
                return visible(all, viewer);
            } catch (Failure e) {
                if (!others.hasNext()) {
                    throw e;
                }
            }
        }
    }

    private static List<Known> visible(List<Known> all, Viewer viewer) {
        return viewer.grant().isUnconfined()
                ? all
                : all.stream()
                        .filter(cluster -> viewer.grant().sees(cluster.name))
                        .toList();
    }

    private static @Nullable String choose(@Nullable String asked, List<Known> all) {
        if (asked != null) {
            return all.stream().anyMatch(cluster -> cluster.name.equals(asked)) ? asked : null;
        }
        List<Known> current = current(all);
        return current.size() == 1 ? current.get(0).name : null;
    }

    /** A retired cluster has to be named, unless there is no other. */
    private static List<Known> current(List<Known> all) {
        return all.size() == 1 || all.stream().allMatch(Known::retired)
                ? all
                : all.stream().filter(cluster -> !cluster.retired).toList();
    }

    private static Failure refusal(@Nullable String asked, List<Known> known) {
        String names = known.stream().map(Known::name).collect(Collectors.joining(", "));
        if (asked == null && !known.isEmpty()) {
            return Failure.badInput(NAME_ONE + names);
        }
        return known.stream().anyMatch(cluster -> !cluster.silent)
                ? Failure.notFound("there is no cluster " + asked + "; there is " + names)
                : Failure.unavailable("nothing has been heard from "
                        + (asked == null ? "any cluster" : "cluster " + asked) + " yet: is ingest running?");
    }
}
