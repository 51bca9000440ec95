package io.podledger.api.peer;

import io.podledger.aggregate.query.Caveat;
import io.podledger.aggregate.query.PartitionQuery;
import io.podledger.aggregate.query.Partitions;
import io.podledger.aggregate.query.Replica;
import io.podledger.aggregate.query.Viewer;
import io.podledger.aggregate.streams.LedgerStreams;
import io.podledger.model.Failure;
import io.podledger.model.Json;
import io.podledger.model.NamespaceKey;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The partitions of all instances, as one request sees them.
 *
 * @param stale a standby may answer where the owner cannot
 * @param relayed the request came from another instance, and goes no further
 */
public record RoutedPartitions(
        LedgerStreams streams, Peers peers, Supplier<List<Caveat>> amiss, boolean stale, boolean relayed)
        implements Partitions {
    public static RoutedPartitions of(LedgerStreams streams, Peers peers, Supplier<List<Caveat>> amiss) {
        return new RoutedPartitions(streams, peers, amiss, false, false);
    }

    public RoutedPartitions asked(boolean allowStale, boolean byPeer) {
        return new RoutedPartitions(streams, peers, amiss, allowStale, byPeer);
    }

    @Override
    public int count() {
        return streams.count();
    }

    @Override
    public int partitionOf(NamespaceKey key) {
        return streams.partitionOf(key);
    }

    @Override
    public <T> T read(int partition, Function<Replica, T> query) {
        return local().read(partition, query);
    }

    @Override
    public List<String> troubles() {
        return streams.troubles();
    }

    @Override
    public List<Caveat> caveats() {
        return Stream.concat(streams.caveats().stream(), amiss.get().stream()).toList();
    }

    @Override
    public List<Integer> nearestFirst() {
        return IntStream.range(0, count())
                .boxed()
                .sorted(Comparator.comparing(partition -> !streams.owns(partition)))
                .toList();
    }

    @Override
    public <T> CompletableFuture<T> ask(int partition, PartitionQuery<T> query, Viewer viewer) {
        return fromHolders(
                partition,
                () -> local().ask(partition, query, viewer),
                address -> peers.ask(address, partition, stale, query, viewer));
    }

    /** Tries the owner, and then each standby if that is allowed, for as long as they are unavailable. */
    public <T> CompletableFuture<T> fromHolders(
            int partition, Supplier<CompletableFuture<T>> here, Function<String, CompletableFuture<T>> there) {
        Function<String, CompletableFuture<T>> attempt =
                address -> address.equals(streams.address()) ? here.get() : there.apply(address);
        CompletableFuture<T> answer = attempt.apply(
                relayed ? streams.address() : streams.owner(partition).orElse(streams.address()));
        for (String standby : stale && !relayed ? streams.standbys(partition) : List.<String>of()) {
            answer = answer.exceptionallyCompose(error ->
                    Failure.isUnavailable(error) ? attempt.apply(standby) : CompletableFuture.failedFuture(error));
        }
        return answer;
    }

    /** Answers another instance. */
    public Object answer(String name, Peers.Inquiry inquiry) {
        PartitionQuery<?> query = Json.MAPPER.convertValue(inquiry.ask(), PeerQueries.typeOf(name));
        return asked(inquiry.stale(), true).read(inquiry.partition(), replica -> query.run(replica, inquiry.viewer()));
    }

    private Partitions local() {
        return stale ? streams.orStandbys() : streams;
    }
}
