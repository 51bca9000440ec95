package io.podledger.kinds.manifest;

import com.fasterxml.jackson.databind.JsonNode;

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
}
