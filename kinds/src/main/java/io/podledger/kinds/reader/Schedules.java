package io.podledger.kinds.reader;

public final class Schedules {
    private Schedules() {}

    /** Whether a schedule's next run waits for the last one, or replaces it. They all spell that alike. */
    public static boolean isExclusive(Field spec) {
        return !spec.get("concurrencyPolicy").text("Allow").equals("Allow");
    }
}
