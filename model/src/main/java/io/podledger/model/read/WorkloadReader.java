package io.podledger.model.read;

import io.podledger.model.facts.CronJobFacts;
import io.podledger.model.facts.Ending;
import io.podledger.model.facts.JobFacts;
import io.podledger.model.facts.JobSpec;
import io.podledger.model.facts.Requirement;
import io.podledger.model.facts.WorkloadFacts;
import java.util.ArrayList;
import java.util.Set;

/** Reads the kinds of the {@code apps} and {@code batch} groups. */
final class WorkloadReader {
    private WorkloadReader() {}

    static WorkloadFacts replicated(Field workload) {
        return workload(
                workload.get("spec"), workload.get("spec").get("replicas").count(1));
    }

    static WorkloadFacts daemonSet(Field daemonSet) {
        return workload(
                daemonSet.get("spec"),
                daemonSet.get("status").get("desiredNumberScheduled").count(0));
    }

    static JobFacts job(Field job) {
        Field status = job.get("status");
        Ending end = status.get("conditions").items().stream()
                .filter(condition -> Set.of("Complete", "Failed")
                                .contains(condition.get("type").text(""))
                        && condition.get("status").text("").equalsIgnoreCase("true"))
                .findFirst()
                .map(condition -> new Ending(
                        condition.get("type").fact(""),
                        (status.get("completionTime").isPresent()
                                        ? status.get("completionTime")
                                        : condition.get("lastTransitionTime"))
                                .time(),
                        Redaction.of(
                                condition
                                        .get("message")
                                        .text(condition.get("reason").text("")),
                                job.json())))
                .orElse(null);
        return new JobFacts(
                jobSpec(job.get("spec")),
                job.get("spec").get("suspend").isTrue(),
                status.get("startTime").time(),
                status.get("failed").count(0),
                end);
    }

    static CronJobFacts cronJob(Field cronJob) {
        Field spec = cronJob.get("spec");
        return new CronJobFacts(
                jobSpec(spec.get("jobTemplate").get("spec")),
                spec.get("suspend").isTrue());
    }

    private static JobSpec jobSpec(Field spec) {
        return new JobSpec(
                PodSpecReader.template(spec.get("template")),
                spec.get("parallelism").count(1),
                spec.get("completions").ifPresent(field -> field.count(0)));
    }

    private static WorkloadFacts workload(Field spec, long replicas) {
        var selector = new ArrayList<>(
                Requirement.allOf(spec.get("selector").get("matchLabels").strings(key -> true)));
        selector.addAll(spec.get("selector").get("matchExpressions").list(term -> requirement(term, "key")));
        return new WorkloadFacts(
                replicas, selector, PodSpecReader.read(spec.get("template").get("spec")));
    }

    static Requirement requirement(Field term, String keyField) {
        return new Requirement(
                term.get(keyField).fact(""),
                term.get("operator").fact(""),
                term.get("values").list(value -> value.fact("")));
    }
}
