package io.podledger.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Instants;
import io.podledger.model.event.MeanUse;
import io.podledger.model.event.PodSample;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Adds up each pod's samples, and hands their mean to the log when the hour turns or the pod is no longer sampled. */
final class UseMeans {
    /** Keeps an event far below a broker's default limit. */
    private static final int PODS_IN_AN_EVENT = 1000;

    private static final class Sum {
        final String namespace;
        final PodSample first;
        final Instant since;
        Instant until;
        double nanocoreMillis;
        double byteMillis;

        Sum(String namespace, PodSample first, Instant since) {
            this.namespace = namespace;
            this.first = first;
            this.since = since;
            this.until = since;
        }

        MeanUse mean() {
            long millis = Duration.between(since, until).toMillis();
            return new MeanUse(
                    first.uid(),
                    first.application(),
                    since,
                    until,
                    Math.round(nanocoreMillis / millis),
                    Math.round(byteMillis / millis));
        }
    }

    /** @param started when the pod did, since a sample says nothing of the time before */
    record Sampled(
            String namespace, PodSample sample, @Nullable Instant started) {}

    private final Mirror mirror;
    private Map<String, Sum> sums = new HashMap<>();
    private @Nullable Instant lastPoll;
    private @Nullable Instant firstPoll;
    private Instant due = Instant.MIN;

    UseMeans(Mirror mirror) {
        this.mirror = mirror;
    }

    /** Each sample stands for the time since the poll before. */
    synchronized void add(List<Sampled> poll, Instant now) {
        Instant last = requireNonNullElse(lastPoll, now);
        if (now.isBefore(last)) {
            return;
        }
        var next = new HashMap<String, Sum>();
        for (Sampled pod : poll) {
            PodSample sample = pod.sample();
            Long nanocores = PodSample.sum(sample.containers(), PodSample.Part::nanocores);
            Long bytes = PodSample.sum(sample.containers(), PodSample.Part::bytes);
            Instant since = Instants.later(
                    Instants.later(last, requireNonNullElse(pod.started(), last)),
                    now.minusMillis(Math.max(sample.windowMillis(), PodSample.LIFETIME.toMillis())));
            long millis = Duration.between(since, now).toMillis();
            if (nanocores != null
                    && bytes != null
                    && millis > 0
                    && Duration.ofMillis(millis).toHours() < 12) {
                Sum sum = sums.get(sample.uid());
                sum = sum != null && sum.until.equals(since)
                        ? requireNonNull(sums.remove(sample.uid()))
                        : new Sum(pod.namespace(), sample, since);
                sum.nanocoreMillis += (double) nanocores * millis;
                sum.byteMillis += (double) bytes * millis;
                sum.until = now;
                next.put(sample.uid(), sum);
            }
        }
        flush();
        sums = next;
        lastPoll = now;
        firstPoll = requireNonNullElse(firstPoll, now);
        if (!now.isBefore(due)) {
            flush();
            // Sooner at first, so that a new installation has something to show.
            due = Instants.earlier(
                    now.truncatedTo(ChronoUnit.HOURS).plus(1, ChronoUnit.HOURS),
                    now.plus(Duration.between(firstPoll, now)));
        }
    }

    synchronized void flush() {
        sums.values().stream()
                .sorted(Comparator.comparing(
                                (Sum sum) -> sum.first.application().toString())
                        .thenComparing(sum -> sum.first.uid()))
                .collect(Collectors.groupingBy(
                        sum -> sum.namespace, TreeMap::new, Collectors.mapping(Sum::mean, Collectors.toList())))
                .forEach((namespace, pods) -> {
                    for (int from = 0; from < pods.size(); from += PODS_IN_AN_EVENT) {
                        mirror.offerUse(
                                namespace,
                                List.copyOf(pods.subList(from, Math.min(pods.size(), from + PODS_IN_AN_EVENT))));
                    }
                });
        sums = new HashMap<>();
    }
}
