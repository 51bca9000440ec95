package io.podledger.kinds.reader;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** What is kept of an operator's error message, which can quote anything. */
public enum Messages {
    /** Only what cannot be a secret. */
    SUMMARY,
    /** Its text, without what is known to be a secret or looks like one. */
    REDACTED;

    /** The object is there to tell its secrets. */
    @Nullable
    String of(String message, JsonNode object) {
        return this == SUMMARY ? MessageSummary.of(message, object) : Redaction.of(message, object);
    }
}
