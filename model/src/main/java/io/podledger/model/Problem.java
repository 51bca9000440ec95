package io.podledger.model;

/** Why something could not be used. It never quotes a value from outside the allow-list. */
@Stored("field reason")
public record Problem(String field, String reason) {
    @Override
    public String toString() {
        return field.isEmpty() ? reason : field + ": " + reason;
    }
}
