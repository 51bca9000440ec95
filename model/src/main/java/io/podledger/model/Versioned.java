package io.podledger.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A topic's value, which states its format's version. */
public interface Versioned {

    @JsonProperty(value = "schema", index = 0, access = JsonProperty.Access.READ_ONLY)
    default int schema() {
        return Schemas.of(getClass());
    }
}
