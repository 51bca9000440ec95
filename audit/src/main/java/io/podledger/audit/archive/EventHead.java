package io.podledger.audit.archive;

import static java.util.Objects.requireNonNullElse;

import io.podledger.kafka.Tail;
import io.podledger.model.Instants;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What an event says in its first bytes, which is far cheaper to read than all of it. */
public record EventHead(String type, OptionalLong epoch, Instant observedAt, boolean listed) {
    private static final int MOST_BYTES = 1200;
    private static final Pattern AS_WRITTEN = Pattern.compile(
            "\\{\"type\":\"(\\w+)\",\"schema\":1,\"cluster\":\"(?:[^\"\\\\]|\\\\.)*+\",(?:\"epoch\":(\\d{1,18}),)?\"observedAt\":\"([^\"]+)\"(,\"action\":\"list\")?");

    /** Empty for a record that podledger did not write. */
    public static Optional<EventHead> of(Tail.Entry entry) {
        byte[] value = requireNonNullElse(entry.value(), new byte[0]);
        Matcher head = AS_WRITTEN.matcher(
                new String(value, 0, Math.min(value.length, MOST_BYTES), StandardCharsets.ISO_8859_1));
        try {
            return head.lookingAt()
                    ? Optional.of(new EventHead(
                            head.group(1),
                            head.group(2) == null
                                    ? OptionalLong.empty()
                                    : OptionalLong.of(Long.parseLong(head.group(2))),
                            Instants.parse(head.group(3)),
                            head.group(4) != null))
                    : Optional.empty();
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    public static boolean isBefore(Tail.Entry entry, Instant time) {
        return of(entry).map(head -> head.observedAt.isBefore(time)).orElse(true);
    }
}
