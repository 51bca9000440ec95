package io.podledger.history.table;

import io.podledger.model.ProblemException;
import io.podledger.model.Topic;
import io.podledger.model.Versioned;
import io.podledger.model.event.EventCodec;
import io.podledger.model.output.Completion;
import io.podledger.model.span.ControlRecord;
import io.podledger.model.span.Span;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the records of the topics of spans and of completions, to which anyone may have written. */
public final class HistoryRecords {

    private static final Pattern ID = Pattern.compile("[^/]+/[^/]+/[a-z]+/.+/\\d{1,15}");

    private HistoryRecords() {}

    /** Null for a tombstone. Throws ProblemException for a record that is not ours, and a Failure for a newer release's. */
    public static @Nullable Versioned decode(Topic topic, String key, byte @Nullable [] value) {
        if (topic == Topic.COMPLETIONS) {
            return EventCodec.decode(value, Completion.class);
        } else if (key.indexOf('/') > 0 && ControlRecord.isKeyOfOne(key)) {
            ControlRecord record = value == null ? null : EventCodec.decode(value, ControlRecord.class);
            return require(record, record == null || record.key().equals(key));
        } else if (value == null) {
            return require(null, ID.matcher(key).matches());
        }
        Span span = EventCodec.decodePlain(value, Span.class);
        return require(
                span,
                (span.uid() != null || span.application() != null || span.name() != null)
                        && span.id().equals(key)
                        && span.isWithinADay());
    }

    private static @Nullable Versioned require(@Nullable Versioned record, boolean sound) {
        if (!sound) {
            throw new ProblemException("key", "is not that of the value");
        }
        return record;
    }
}
