package io.podledger.kinds.reader;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The reasons, exit codes and exception types in a message. No pattern can tell every secret, so this takes only what it knows. */
final class MessageSummary {
    private static final int MOST_PARTS = 8;

    /** What Kubernetes and the operators say of a failure. */
    private static final String REASONS = String.join(
            "|",
            "OOMKilled",
            "Evicted",
            "DriverEvicted",
            "Preempted",
            "NodeLost",
            "DeadlineExceeded",
            "BackoffLimitExceeded",
            "PodFailurePolicy",
            "MaxFailedIndexesExceeded",
            "FailedIndexes",
            "ImagePullBackOff",
            "ErrImagePull",
            "InvalidImageName",
            "CrashLoopBackOff",
            "CreateContainerConfigError",
            "CreateContainerError",
            "ContainerCannotRun",
            "StartError",
            "Unschedulable",
            "[Ee]xceeded quota",
            "failed quota",
            "[Ff]orbidden",
            "[Uu]nauthorized",
            "already exists",
            "[Cc]onnection refused",
            "[Tt]imed out",
            "No space left on device",
            "Java heap space",
            "[Dd]river [Pp]od not found",
            "driver container failed",
            "failed to run spark-submit",
            "Job has reached the specified backoff limit",
            "Job was active longer than specified deadline",
            "exceeded its deadline",
            "Max duration limit exceeded",
            "Stopped with strategy");

    private static final String TYPE = "(?:[A-Z][a-zA-Z]{0,60})(?:Exception|Error)";

    /** A type counts where a stack trace has one: after its package, or before its message. Neither of those is kept. */
    private static final Pattern PART = Pattern.compile("\\b(?:(?<reason>" + REASONS + ")\\b"
            + "|(?i:exit ?(?:code|status)|exited with (?:code|status))[:= ]{1,3}(?<code>\\d{1,3})\\b"
            + "|(?<type>(?<=[a-z]\\.)" + TYPE + "\\b|" + TYPE + "(?=:\\s)))");

    private MessageSummary() {}

    /** Null if it has none of those. */
    static @Nullable String of(String message, JsonNode object) {
        String text = Redaction.scanned(message);
        BitSet stated = Redaction.secretsIn(text, object);
        var parts = new LinkedHashSet<String>();
        for (Matcher part = PART.matcher(text); parts.size() < MOST_PARTS && part.find(); ) {
            if (part.group("code") != null) {
                parts.add("exit code " + part.group("code"));
            } else if (part.group("reason") != null
                    || stated.get(part.start(), part.end()).cardinality()
                            < part.group().length()) {
                parts.add(part.group());
            }
        }
        return parts.isEmpty() ? null : String.join(", ", parts);
    }
}
