package io.podledger.kafka;

/** What the topology's group, stores and changelogs are called on Kafka. */
public final class StreamsNames {
    public static final String LEDGER_STORE = "ledger";
    public static final String SAMPLES_STORE = "samples";

    private StreamsNames() {}

    public static String group(String prefix) {
        return prefix + "aggregate";
    }

    public static String changelog(String prefix, String store) {
        return group(prefix) + "-" + store + "-changelog";
    }

    public static String ledgerChangelog(String prefix) {
        return changelog(prefix, LEDGER_STORE);
    }
}
