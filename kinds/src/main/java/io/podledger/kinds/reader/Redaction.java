package io.podledger.kinds.reader;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes an operator's error message fit to publish. Operators quote the spark-submit command and the pod that the API
 * server refused, and with them anything in the spec.
 */
final class Redaction {
    static final int MAX_LENGTH = 500;

    private static final String MARK = "[redacted]";
    private static final int MAX_SCANNED = 8192;
    private static final int MIN_FRAGMENT = 4;
    private static final Pattern SEPARATORS = Pattern.compile("[\\s=,:;@&?/\\\\\"'{}\\[\\]()<>]+");

    /** Fields whose values, and all below them, may be secret. */
    private static final Pattern PRIVATE = Pattern.compile(
            "sparkConf|hadoopConf|arguments|args|command|[a-z]*Args|env|envVars|annotations|[a-z]*[oO]ptions|deps"
                    + "|mainApplicationFile|jars|pyFiles|sparkRFiles|[a-z]*Probe|lifecycle|configMapSpecs");

    /** What looks like a value, whatever the spec says: after an edit, the message still quotes the old spec. */
    private static final Pattern VALUE_SHAPED =
            Pattern.compile("(?<!\\S)--[a-zA-Z].*|(?<=\\w=)(?:\"[^\"]*\"?|'[^']*'?|\\S+)|(?<=://)[^\\s/]+(?=@)"
                    + "|(?<=\\b[vV]alue\"?: ?)\"[^\"]*\"?|\\{\".*");

    /** Keeps the API server's account of a full quota, the most useful message of all, from looking like values. */
    private static final Pattern QUOTA_FIGURE = Pattern.compile(
            "(?<=\\b(?:cpu|memory|pods|gpu|storage)=)\\d[\\d.]{0,20}(?:[mkMGTPE]|[KMGTPE]i)?(?=[,.]?(?:\\s|$)|,[\\w./-]+=)");

    private Redaction() {}

    static @Nullable String of(String message, JsonNode object) {
        String text = scanned(message);
        BitSet hidden = secretsIn(text, object);
        hideValueShapes(text, hidden);
        if (text.length() < message.length()) {
            // The cut may have left the start of a secret, which matches nothing.
            hidden.set(text.lastIndexOf(' ') + 1, text.length());
        }
        return shorten(render(text, hidden));
    }

    static String scanned(String message) {
        return message.substring(0, Math.min(message.length(), MAX_SCANNED));
    }

    /** Where the text quotes a private value of the object. */
    static BitSet secretsIn(String text, JsonNode object) {
        var secrets = new HashSet<String>();
        collect(object.path("spec"), false, secrets);
        object.path("metadata").path("annotations").properties().stream()
                // kubectl's copy of the manifest would hide every word in it, the names too.
                .filter(annotation -> !annotation.getKey().endsWith("/last-applied-configuration"))
                .forEach(annotation -> collect(annotation.getValue(), true, secrets));
        var hidden = new BitSet();
        secrets.forEach(secret -> hide(secret, text, hidden));
        return hidden;
    }

    private static void hideValueShapes(String text, BitSet hidden) {
        Matcher value = VALUE_SHAPED.matcher(text);
        Matcher figure = QUOTA_FIGURE.matcher(text).useTransparentBounds(true);
        int from = 0;
        while (value.find(from)) {
            if (figure.region(value.start(), text.length()).lookingAt()) {
                from = figure.end();
            } else {
                hidden.set(value.start(), value.end());
                from = value.end();
            }
        }
    }

    private static void collect(JsonNode node, boolean isPrivate, Set<String> secrets) {
        if (node.isObject()) {
            for (var field : node.properties()) {
                if (!SparkConf.isSizing(field.getKey())) {
                    collect(
                            field.getValue(),
                            isPrivate || PRIVATE.matcher(field.getKey()).matches(),
                            secrets);
                }
            }
        } else if (node.isArray()) {
            node.forEach(item -> collect(item, isPrivate, secrets));
        } else if (isPrivate && !node.isNull() && !node.asText().isBlank()) {
            secrets.add(node.asText());
            SEPARATORS
                    .splitAsStream(node.asText())
                    .filter(part -> part.length() >= MIN_FRAGMENT)
                    .forEach(secrets::add);
        }
    }

    // A short value is hidden only where it stands alone, or "1" would eat into every number.
    private static void hide(String secret, String text, BitSet hidden) {
        for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
            int end = at + secret.length();
            if (secret.length() > MIN_FRAGMENT + 1 || (isEdge(text, at - 1) && isEdge(text, end))) {
                hidden.set(at, end);
            }
        }
    }

    private static boolean isEdge(String text, int index) {
        return index < 0 || index >= text.length() || !Character.isLetterOrDigit(text.charAt(index));
    }

    private static String render(String text, BitSet hidden) {
        var shown = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            if (!hidden.get(i)) {
                shown.append(Character.isISOControl(text.charAt(i)) ? ' ' : text.charAt(i));
            } else if (i == 0 || !hidden.get(i - 1)) {
                shown.append(MARK);
            }
        }
        return shown.toString().strip();
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_LENGTH - 1)) + "…";
    }
}
