package io.podledger.ingest.kube;

import java.net.HttpURLConnection;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the cluster serves a reflector's kind, and as which version, going by its 404s and by discovery. One thread only. */
final class Presence {
    private static final Logger LOG = LoggerFactory.getLogger(Presence.class);

    /** Kubernetes deletes a CRD's objects before it, so a kind that goes with some left is more likely a server's lapse. */
    private static final Duration ABSENCE_IN_DOUBT = Duration.ofSeconds(60);

    enum Finding {
        /** The kind itself is to be asked. */
        GO_ON,
        OTHER_VERSION,
        /** In spite of the 404. */
        SERVED,
        /** Discovery failed, for a kind that was there. */
        UNKNOWN,
        /** Discovery failed, for a kind that was absent. */
        NO_NEWS,
        /** It is not served, but has had objects until just now. */
        LAPSED,
        ABSENT,
        /** With no right to discovery, the 404 is all there is to go by. */
        TAKEN_FOR_ABSENT
    }

    private final WatchTarget target;
    private Discovery.Served served;

    /** For a custom resource, discovery is asked first: without the right to list it, one that is absent would seem forbidden. */
    private boolean undiscovered;

    /** The last answer was a 404. */
    private boolean missing;

    private boolean absent;
    private boolean hadObjects;
    private long missingSinceNanos;

    Presence(WatchTarget target) {
        this.target = target;
        this.served =
                new Discovery.Served(target.kind().version(), target.kind().plural());
        this.undiscovered = target.kind().groupKind().group().contains(".");
    }

    Discovery.Served served() {
        return served;
    }

    /** Whether discovery is to be asked, and not the kind. */
    boolean needsDiscovery() {
        return undiscovered || missing;
    }

    void listBegun(boolean hasObjects) {
        hadObjects |= hasObjects;
    }

    void listEnded() {
        hadObjects = false;
    }

    void notFound(boolean hasObjects) {
        missing = true;
        missingSinceNanos = System.nanoTime();
        hadObjects |= hasObjects;
    }

    Finding judge(Discovery.Answer answer) {
        boolean first = undiscovered;
        undiscovered = false;
        if (answer instanceof Discovery.Served found) {
            return follow(found, first || absent);
        } else if (answer instanceof Discovery.Unknown unknown) {
            if (first) {
                return Finding.GO_ON;
            } else if (unknown.reply().code() != HttpURLConnection.HTTP_FORBIDDEN) {
                missing &= absent;
                return absent ? Finding.NO_NEWS : Finding.UNKNOWN;
            }
        }
        if (hadObjects && System.nanoTime() - missingSinceNanos < ABSENCE_IN_DOUBT.toNanos()) {
            return Finding.LAPSED;
        }
        if (!absent) {
            LOG.debug("The cluster does not serve {}; it will be picked up if it appears", target);
        }
        absent = true;
        hadObjects = false;
        missing = answer instanceof Discovery.Absent;
        return missing ? Finding.ABSENT : Finding.TAKEN_FOR_ABSENT;
    }

    private Finding follow(Discovery.Served found, boolean isNews) {
        missing = false;
        absent = false;
        if (found.equals(served)) {
            return isNews ? Finding.GO_ON : Finding.SERVED;
        }
        if (!found.version().equals(served.version())) {
            LOG.info("The cluster serves {} as {}, and it is followed so", target, found.version());
        }
        served = found;
        return Finding.OTHER_VERSION;
    }
}
