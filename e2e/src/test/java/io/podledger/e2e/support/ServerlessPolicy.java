package io.podledger.e2e.support;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** A broker's policy that lets nobody set {@code segment.ms}, and keeps what is under {@code short.} for 90 days at most. */
public final class ServerlessPolicy implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata topic) {
        if (topic.topic().startsWith("__")) {
            return;
        } else if (topic.configs().containsKey("segment.ms")) {
            throw new PolicyViolationException("segment.ms may not be set");
        } else if (topic.topic().startsWith("short.")
                && Long.parseLong(topic.configs().getOrDefault("retention.ms", "0"))
                        > Duration.ofDays(90).toMillis()) {
            throw new PolicyViolationException("the most is 90 days");
        }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
