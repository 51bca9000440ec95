package io.podledger.aggregate.store.entry;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import java.time.Instant;
import java.util.List;

/** Something that happens when the ledger's clock passes a time, with no event to say so. */
public sealed interface Timer {
    enum Queue {
        RELEASES,
        EXPIRY
    }

    Instant due();

    /** Unique among the timers that are due at one time. */
    String subject();

    default Queue queue() {
        return this instanceof Release || this instanceof Lapse ? Queue.RELEASES : Queue.EXPIRY;
    }

    /** A pod has overstayed its deletion. */
    @Stored(tag = "Release", value = "due namespace pod")
    record Release(Instant due, String namespace, String pod) implements Timer {
        @Override
        public String subject() {
            return namespace + "/" + pod;
        }
    }

    /** The reservations that a request made have had their time. */
    @Stored(tag = "Lapse", value = "due namespace request applications")
    record Lapse(Instant due, String namespace, String request, List<AppRef> applications) implements Timer {
        @Override
        public String subject() {
            return "/" + namespace + "/" + request;
        }
    }

    /** Entries have been kept long enough. */
    @Stored(tag = "Expire", value = "due keys")
    record Expire(Instant due, List<String> keys) implements Timer {
        @Override
        public String subject() {
            return keys.get(0);
        }
    }
}
