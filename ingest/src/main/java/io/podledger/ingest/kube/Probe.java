package io.podledger.ingest.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.event.Event;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out whether a watch's silence means that nothing is happening, by a one-second watch beside it. */
final class Probe {
    static final Duration AFTER_QUIET = Event.MAX_SILENCE.dividedBy(2);
    private static final Duration BETWEEN = Duration.ofSeconds(2);

    /** A sound watch gets a bookmark every minute. */
    private static final Duration LONGEST_WITHOUT_BOOKMARK = Duration.ofSeconds(90);

    enum Finding {
        SOUND,
        /** A change may yet be on its way. */
        UNDECIDED,
        MISSED_CHANGES,
        FAILED
    }

    private final Backoff backoff = new Backoff();

    /** The version at which the last probe saw a change that the watch had not. */
    private @Nullable String suspect;

    private boolean throttled;
    private long soundAtNanos = System.nanoTime();

    /** The watch has been believed, with no proof, since the last probe that was answered. */
    private boolean vouched;

    boolean isDue(Duration sinceConfirmed) {
        return backoff.isOver() && (isInDoubt() || sinceConfirmed.compareTo(AFTER_QUIET) > 0);
    }

    /** While the server will not be asked, the watch is believed for as long as it shows signs of life. */
    boolean vouchesFor(OpenWatch watch) {
        boolean vouches = throttled && !backoff.isOver() && watch.silence().compareTo(LONGEST_WITHOUT_BOOKMARK) < 0;
        vouched |= vouches;
        return vouches;
    }

    /** Since the watch's last event or bookmark, or its last probe that was sound. */
    Duration unproven(OpenWatch watch) {
        return Collections.min(List.of(watch.silence(), Duration.ofNanos(System.nanoTime() - soundAtNanos)));
    }

    /** It has a question of its own. */
    boolean isInDoubt() {
        return suspect != null || throttled;
    }

    /** The watch is believed, on another's probe. */
    void vouch() {
        vouched = true;
    }

    boolean hasVouched() {
        return vouched;
    }

    /** The reply, with the code of the error event if it is one. */
    static Reply outcomeOf(Reply reply) {
        JsonNode event = reply.json();
        return reply.isOk() && event.path("type").asText().equals("ERROR")
                ? Reply.ofCode(event.at("/object/code").asInt(HttpURLConnection.HTTP_INTERNAL_ERROR))
                : reply;
    }

    Finding judge(Reply reply, String askedFrom, OpenWatch watch) {
        boolean wasSuspect = askedFrom.equals(suspect);
        suspect = null;
        throttled = reply.code() == Reply.TOO_MANY_REQUESTS;
        if (reply.isOk()) {
            backoff.reset();
            backoff.pause(BETWEEN);
        } else {
            backoff.after(reply);
        }
        if (throttled || !askedFrom.equals(watch.resourceVersion())) {
            return Finding.UNDECIDED;
        } else if (reply.code() == HttpURLConnection.HTTP_GONE) {
            return Finding.MISSED_CHANGES;
        } else if (!reply.isOk()) {
            return Finding.FAILED;
        } else if (!reply.json().has("type")) {
            soundAtNanos = System.nanoTime();
            vouched = false;
            return Finding.SOUND;
        }
        suspect = wasSuspect ? null : askedFrom;
        return wasSuspect ? Finding.MISSED_CHANGES : Finding.UNDECIDED;
    }
}
