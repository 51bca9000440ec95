package io.podledger.model.event;

import io.podledger.model.AppRef;
import io.podledger.model.Names;
import io.podledger.model.Stored;
import io.podledger.model.amount.Sums;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one pod was using, with what the recommender needs to know of it: the pod may be gone by the time this is read.
 *
 * @param sparkRun tells one run of a Spark application from the next
 */
@Stored("name uid application sparkRun timestamp windowMillis containers")
public record PodSample(
        String name,
        String uid,
        AppRef application,
        @Nullable String sparkRun,
        Instant timestamp,
        long windowMillis,
        List<Part> containers) {
    /** After this long a sample says nothing of the present. */
    public static final Duration LIFETIME = Duration.ofMinutes(5);

    /**
     * One container. A figure that is absent was not reported.
     *
     * @param advisedAs the name under which it is recommended on; absent if it is not
     */
    @Stored("name advisedAs nanocores bytes requestMillicpu requestBytes")
    public record Part(
            String name,
            @Nullable String advisedAs,
            @Nullable Long nanocores,
            @Nullable Long bytes,
            long requestMillicpu,
            long requestBytes) {
        public Part {
            Sums.require(nanocores, "nanocores");
            Sums.require(bytes, "bytes");
            Sums.require(requestMillicpu, "requestMillicpu");
            Sums.require(requestBytes, "requestBytes");
        }
    }

    public PodSample {
        Names.require(name, "name");
        Sums.require(windowMillis, "windowMillis");
    }

    public boolean hasExpired(Instant now) {
        return timestamp.plus(LIFETIME).isBefore(now);
    }

    /** The sum over its containers; absent if any lacks the figure, since a part sum would read as low use. */
    public static @Nullable Long sum(List<Part> parts, Function<Part, @Nullable Long> figure) {
        Long sum = null;
        for (Part part : parts) {
            Long value = figure.apply(part);
            if (value == null) {
                return null;
            }
            sum = Sums.plusKnown(sum, value);
        }
        return sum;
    }
}
