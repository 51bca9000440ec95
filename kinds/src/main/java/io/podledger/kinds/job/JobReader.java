package io.podledger.kinds.job;

import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.reader.Schedules;
import io.podledger.model.facts.Ending;
import java.util.Optional;
import java.util.Set;

/** Reads the kinds of the {@code batch} group. */
final class JobReader {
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
                status.get("succeeded").ifPresent(count -> count.count(0)),
                end == null
                        && status.get("failed").count(0) > 0
                        && status.get("active").count(0) == 0
                        && status.get("succeeded").count(0) == 0);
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
