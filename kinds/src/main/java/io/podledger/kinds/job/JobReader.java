package io.podledger.kinds.job;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.MultiKueue;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.reader.Schedules;
import io.podledger.model.facts.Ending;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the kinds of the {@code batch} group. */
final class JobReader {
    private static final Pattern INDEXES = Pattern.compile("(\\d{1,10})(?:-(\\d{1,10}))?");

    private JobReader() {}

    static JobFacts job(Field job) {
        Field status = job.get("status");
        Optional<Field> ended = status.get("conditions").items().stream()
                .filter(condition -> Set.of("Complete", "Failed")
                                .contains(condition.get("type").text(""))
                        && condition.get("status").text("").equalsIgnoreCase("true"))
                .findFirst();
        Ending end = ended.map(condition -> new Ending(
                        condition.get("type").fact(""),
                        (status.get("completionTime").isPresent()
                                        ? status.get("completionTime")
                                        : condition.get("lastTransitionTime"))
                                .time(),
                        (condition.get("message").text("").isEmpty()
                                        ? condition.get("reason")
                                        : condition.get("message"))
                                .message()))
                .orElse(null);
        return new JobFacts(
                jobSpec(job.get("spec")),
                job.get("spec").get("suspend").isTrue(),
                status.get("startTime").time(),
                status.get("failed").count(0),
                end,
                ended.filter(condition -> condition.get("type").text("").equals("Failed"))
                        .map(condition -> condition.get("reason").reason())
                        .orElse(null),
                succeeded(job),
                end == null
                        && status.get("failed").count(0) > 0
                        && status.get("active").count(0) == 0
                        && status.get("succeeded").count(0) == 0,
                MultiKueue.manages(job.get("spec")));
    }

    /** Just after an Indexed Job is scaled down, its status still counts the indexes that are gone. */
    private static @Nullable Long succeeded(Field job) {
        Long stated = job.at("/status/succeeded").ifPresent(count -> count.count(0));
        long completions = job.at("/spec/completions").count(Integer.MAX_VALUE);
        String indexes = job.at("/status/completedIndexes").text("");
        return stated == null || indexes.isEmpty()
                ? stated
                : Long.valueOf(INDEXES.matcher(indexes)
                        .results()
                        .mapToLong(range -> Math.max(
                                0,
                                Math.min(completions, Long.parseLong(range.group(range.group(2) == null ? 1 : 2)) + 1)
                                        - Long.parseLong(range.group(1))))
                        .sum());
    }

    static CronJobFacts cronJob(Field cronJob) {
        Field spec = cronJob.get("spec");
        return new CronJobFacts(
                jobSpec(spec.get("jobTemplate").get("spec")),
                spec.get("suspend").isTrue(),
                Schedules.isExclusive(spec));
    }

    private static JobSpec jobSpec(Field spec) {
        return new JobSpec(
                PodSpecReader.template(spec.get("template")),
                spec.get("parallelism").count(1),
                spec.get("completions").ifPresent(field -> field.count(0)));
    }
}
