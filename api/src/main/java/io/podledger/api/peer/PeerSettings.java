package io.podledger.api.peer;

import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.query.Caveat;
import io.podledger.aggregate.streams.LedgerStreams;
import io.podledger.model.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the settings in which the instances differ. Each would give answers of its own, though the books take no harm. */
public final class PeerSettings {
    public static final String PATH = "/internal/settings";

    private static final long REMEMBERED_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final String PRICES = "--prices";
    private static final String TEAMS = "--teams";

    private record Digests(BillingTerms of, String prices, String teams) {}

    private final LedgerStreams streams;
    private final Peers peers;
    private final Supplier<BillingTerms> terms;
    private final Map<String, String> fixed;
    private volatile Digests digests = new Digests(BillingTerms.NONE, "none", "none");

    private Map<String, CompletableFuture<Map<String, String>>> others = Map.of();
    private long askedAtNanos = System.nanoTime() - REMEMBERED_NANOS;

    /** The fixed ones are by option. */
    public PeerSettings(LedgerStreams streams, Peers peers, Supplier<BillingTerms> terms, Map<String, String> fixed) {
        this.streams = streams;
        this.peers = peers;
        this.terms = terms;
        this.fixed = fixed;
    }

    /** By option; of a file, the digest of what it says. */
    public Map<String, String> own() {
        BillingTerms now = terms.get();
        Digests known = digests;
        if (!known.of.equals(now)) {
            known = new Digests(
                    now,
                    now.prices() == null ? "none" : brief(now.prices()),
                    now.teams().equals(Teams.NONE) ? "none" : brief(now.teams()));
            digests = known;
        }
        var own = new TreeMap<>(fixed);
        own.put(PRICES, known.prices);
        own.put(TEAMS, known.teams);
        return own;
    }

    /** An instance that does not answer gives no other answers either. */
    public List<Caveat> differences() {
        Map<String, CompletableFuture<Map<String, String>>> theirs = others();
        var found = new ArrayList<Caveat>();
        own().forEach((option, value) -> {
            String unlike = theirs.keySet().stream()
                    .flatMap(address -> Stream.ofNullable(
                                    requireNonNull(theirs.get(address)).join().get(option))
                            .filter(other -> !other.equals(value))
                            .map(other -> ", " + address + " has " + other))
                    .collect(Collectors.joining());
            if (!unlike.isEmpty()) {
                found.add(new Caveat(
                        option.equals(PRICES) || option.equals(TEAMS),
                        "the instances have different " + option + ", so the answer depends on which is asked",
                        streams.address() + " has " + value + unlike));
            }
        });
        return found;
    }

    private synchronized Map<String, CompletableFuture<Map<String, String>>> others() {
        if (System.nanoTime() - askedAtNanos >= REMEMBERED_NANOS) {
            askedAtNanos = System.nanoTime();
            others = new TreeMap<>(streams.instances().stream()
                    .filter(address -> !address.equals(streams.address()))
                    .collect(Collectors.toMap(
                            address -> address,
                            address -> peers.settingsOf(address).exceptionally(error -> Map.of()))));
        }
        return others;
    }

    private static String brief(Object value) {
        return Json.digest(value).substring(0, "sha256:".length() + 12);
    }
}
