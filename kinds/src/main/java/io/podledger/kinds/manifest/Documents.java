package io.podledger.kinds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import io.podledger.model.Failure;

/** Takes what a file holds, as it is parsed. */
interface Documents {
    /** Without the items that were taken from it. */
    void document(JsonNode document, int line);

    /**
     * One of a document's items, which can be a whole cluster and so are not gathered first.
     *
     * @param list the document as far as it has been read
     * @return false to have this item, and all after it, left in the document
     */
    default boolean takeItem(JsonNode list, JsonNode item, int line) {
        return false;
    }

    /** The input is not JSON or YAML at some place, or too large. Unless this throws, reading goes on at the next document. */
    default void broken(Failure failure) {
        throw failure;
    }

    /** A document's items come next. */
    default void beginItems() {}
}
