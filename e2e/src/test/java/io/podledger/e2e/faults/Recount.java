package io.podledger.e2e.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.e2e.support.TestKafka;
import io.podledger.model.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each of the churn's pods consumed, worked out from the log with none of the ledger's code. */
final class Recount {
    /** From when a pod was first seen until it was seen to have ended or gone. The end is absent if it never was, and so is its own time of deletion. */
    private record Life(long millicpu, Instant created, Instant seen, Instant ended, Instant deleted) {
        /** Outside a gap, a change is booked when it was seen, unless it came late and bears its time. */
        Instant earliestEnd() {
            return deleted != null && deleted.plus(LAG).isBefore(ended.plus(SKEW)) ? deleted.minus(SKEW) : ended;
        }

        Instant earliestStart() {
            return created.plus(LAG).isBefore(seen.plus(SKEW)) ? created.minus(SKEW) : seen;
        }
    }

    private static final String JOB = "RayJob.ray.io";

    private static final Duration LAG = Duration.ofSeconds(5);

    /** Ingest measures it in whole seconds. */
    private static final Duration SKEW = Duration.ofSeconds(1);

    private final Map<String, Life> pods = new HashMap<>();

    /** The UIDs of each tree's pods, by its name. */
    private final Map<String, Set<String>> members = new HashMap<>();

    /** The UIDs of all that are runs: ownerless pods and RayJobs. A job's cluster has none of its own. */
    private final Set<String> runs = new HashSet<>();

    private final Map<String, Instant> lastSeenRunning = new HashMap<>();

    /** By name, when each RayCluster was first seen. Only it ties the pods to their job. */
    private final Map<String, Instant> clusters = new HashMap<>();

    /** The UIDs of the jobs that had ended by their first list. Their workers went unseen. */
    private final Set<String> endedBeforeTheBooks = new HashSet<>();

    /** The partitions on which that list is over. */
    private final Set<Integer> jobsListed = new HashSet<>();

    Recount(String brokers) {
        var epochs = new HashMap<Integer, Long>();
        for (var record : TestKafka.read(brokers, "podledger.events")) {
            JsonNode event = Json.read(record.value().getBytes(UTF_8), JsonNode.class);
            // What a fenced ingester still had in flight was not observed by the books.
            if (event.has("epoch")
                    && epochs.merge(record.partition(), event.get("epoch").asLong(), Math::max)
                            == event.get("epoch").asLong()) {
                take(event, Instant.parse(event.get("observedAt").asText()));
                noteFirstListOfJobs(event, record.partition());
            }
        }
    }

    private void noteFirstListOfJobs(JsonNode event, int partition) {
        JsonNode object = event.path("object");
        if (event.path("type").asText().equals("syncEnd")
                && event.path("kind").asText().equals(JOB)) {
            jobsListed.add(partition);
        } else if (!jobsListed.contains(partition)
                && object.path("kind").asText().equals(JOB)
                && object.at("/facts/status").has("end")) {
            endedBeforeTheBooks.add(object.at("/meta/uid").asText());
        }
    }

    private void take(JsonNode event, Instant time) {
        JsonNode object = event.path("object");
        String uid = object.at("/meta/uid").asText(event.path("uid").asText());
        String kind = object.path("kind").asText();
        JsonNode owner = object.at("/meta/owners/0/name");
        if (kind.equals("Pod") && owner.isTextual()) {
            members.computeIfAbsent(owner.asText(), name -> new HashSet<>()).add(uid);
        } else if (kind.equals("Pod") || kind.equals(JOB)) {
            runs.add(uid);
        }
        if (kind.equals("Pod")) {
            BigDecimal cores = new BigDecimal(
                    object.at("/facts/spec/containers/0/resources/requests/cpu").asText());
            pods.putIfAbsent(
                    uid,
                    new Life(
                            cores.movePointRight(3).longValueExact(),
                            Instant.parse(object.at("/meta/creationTimestamp").asText()),
                            time,
                            null,
                            null));
        }
        if (kind.equals("RayCluster.ray.io")) {
            clusters.putIfAbsent(object.at("/meta/name").asText(), time);
        } else if (kind.equals("Pod") && !object.path("meta").has("deletionTimestamp")) {
            lastSeenRunning.put(uid, time);
        }
        // With no node, a pod is deleted with no grace.
        String deleted = object.at("/meta/deletionTimestamp").textValue();
        if (deleted != null || !object.at("/facts/phase").asText().equals("Pending")) {
            pods.computeIfPresent(
                    uid,
                    (same, life) -> life.ended == null
                            ? new Life(
                                    life.millicpu,
                                    life.created,
                                    life.seen,
                                    time,
                                    deleted == null ? null : Instant.parse(deleted))
                            : life);
        }
    }

    int jobsEndedBeforeTheBooks() {
        return endedBeforeTheBooks.size();
    }

    Set<String> observed() {
        return new HashSet<>(runs);
    }

    /** Exactly, where nothing was blind; and elsewhere within what the pod's own creation and the sight of its end allow. */
    void check(JsonNode run) {
        Life life = pods.get(run.get("uid").asText());
        if (endedBeforeTheBooks.contains(run.get("uid").asText())) {
            // The moment for which a pod that it left behind was seen would pass for all that it consumed.
            assertThat(run.has("resourceSeconds")).as("%s", run).isFalse();
            assertThat(run.get("blindShare").asInt()).as("%s", run).isOne();
            return;
        }
        if (life == null) {
            checkTree(run);
            return;
        }
        if (!run.has("resourceSeconds")) {
            assertThat(life.ended).as("it was seen to run: %s", run).isEqualTo(life.seen);
            assertThat(run.get("blindShare").asInt()).as("%s", run).isOne();
            return;
        }
        Instant since = Instant.parse(run.get("meteredSince").asText());
        Instant until = Instant.parse(
                run.path("meteredUntil").asText(run.get("observedAt").asText()));
        BigDecimal consumed =
                new BigDecimal(run.at("/resourceSeconds/requests.millicpu").asText("0"));
        if (run.get("blindShare").asDouble() == 0) {
            assertThat(since).as("%s", run).isBetween(life.earliestStart(), life.seen);
            assertThat(consumed)
                    .as("%s", run)
                    .isBetween(seconds(life, since, life.earliestEnd()), seconds(life, since, life.ended));
        } else {
            assertThat(since).as("%s", run).isBetween(life.created.minus(SKEW), life.seen);
            Instant latest = requireNonNullElse(life.ended, until);
            assertThat(consumed)
                    .as("%s", run)
                    .isBetween(
                            seconds(
                                    life,
                                    since,
                                    life.deleted == null ? Collections.min(List.of(until, latest)) : life.deleted),
                            seconds(life, since, latest));
        }
    }

    /** A job has consumed what its cluster's pods had when it ended. Blind or not, it has at least the time for which they were seen to run. */
    private void checkTree(JsonNode run) {
        Instant end = Instant.parse(
                run.path("meteredUntil").asText(run.get("observedAt").asText()));
        boolean blind = run.get("blindShare").asDouble() > 0;
        BigDecimal least = BigDecimal.ZERO;
        BigDecimal most = BigDecimal.ZERO;
        for (String uid : members.getOrDefault(run.get("name").asText(), Set.of())) {
            Life life = pods.get(uid);
            Instant latest = Collections.min(List.of(end, requireNonNullElse(life.ended, end)));
            Instant earliest = life.ended == null
                    ? (blind ? lastSeenRunning.get(uid) : end)
                    : !blind
                            ? life.earliestEnd()
                            : life.deleted != null
                                    ? life.deleted.minus(SKEW)
                                    : lastSeenRunning.getOrDefault(uid, life.seen);
            least = least.add(seconds(life, life.seen, Collections.min(List.of(end, earliest)))
                    .max(BigDecimal.ZERO));
            most = most.add(seconds(life, blind ? life.created.minus(SKEW) : life.earliestStart(), latest)
                    .max(BigDecimal.ZERO));
        }
        if (run.get("outcome").asText().equals("succeeded") && run.path("peak").isEmpty()) {
            assertThat(run.get("blindShare").asInt())
                    .as("every job has pods: %s", run)
                    .isOne();
        }
        assertThat(new BigDecimal(run.at("/resourceSeconds/requests.millicpu").asText("0")))
                .as("%s", run)
                .isBetween(
                        blind
                                        && clusters.getOrDefault(run.get("name").asText(), Instant.MAX)
                                                .isAfter(Instant.parse(
                                                        run.get("observedAt").asText()))
                                ? BigDecimal.ZERO
                                : least,
                        most);
    }

    private static BigDecimal seconds(Life life, Instant since, Instant until) {
        return BigDecimal.valueOf(life.millicpu * Duration.between(since, until).toMillis(), 3);
    }
}
