package io.podledger.model.facts;

import io.podledger.model.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One that keeps pods away. Those that only discourage them are not kept. */
@Stored("key value effect")
public record Taint(String key, String value, String effect) {

    /** An empty key or effect stands for any, and so does an absent value. */
    @Stored("key value effect")
    public record Toleration(String key, @Nullable String value, String effect) {}

    public boolean isToleratedBy(List<Toleration> tolerations) {
        return tolerations.stream()
                .anyMatch(one -> (one.key.isEmpty() || one.key.equals(key))
                        && (one.value == null || one.value.equals(value))
                        && (one.effect.isEmpty() || one.effect.equals(effect)));
    }
}
