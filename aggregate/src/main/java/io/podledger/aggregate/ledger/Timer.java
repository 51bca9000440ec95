package io.podledger.aggregate.ledger;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.time.Instant;
import java.util.List;

/** Something that happens when the ledger's clock passes a time, with no event to say so. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
@JsonSubTypes({@JsonSubTypes.Type(Timer.Release.class), @JsonSubTypes.Type(Timer.Expire.class)})
sealed interface Timer {
    Instant due();

    /** Unique among the timers that are due at one time. */
    String subject();

    /** A pod has overstayed its deletion. */
    record Release(Instant due, String namespace, String pod) implements Timer {
        @Override
        public String subject() {
            return "p/" + namespace + "/" + pod;
        }
    }

    /** Entries have been kept long enough. */
    record Expire(Instant due, List<String> keys) implements Timer {
        @Override
        public String subject() {
            return keys.get(0);
        }
    }
}
