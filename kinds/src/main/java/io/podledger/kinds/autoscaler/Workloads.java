package io.podledger.kinds.autoscaler;

import io.podledger.kinds.job.CronJobFacts;
import io.podledger.kinds.job.JobFacts;
import io.podledger.kinds.spark.SparkPods;
import io.podledger.kinds.spi.Attribution;
import io.podledger.kinds.workload.WorkloadFacts;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A workload is what outlives its pods and runs, and so what use is learned for: a Deployment, a CronJob, a schedule. */
public final class Workloads {

    private Workloads() {}

    public static boolean isSpark(AppRef workload) {
        return SparkPods.isSpark(workload);
    }

    public static AppRef of(Meta pod, PodSpec spec, NamespaceObjects objects) {
        AppRef application = Attribution.of(pod, spec);
        if (SparkPods.role(pod, spec).isEmpty()) {
            return topController(pod, objects)
                    .map(top -> top.groupKind().equals(GroupKind.JOB) ? pooled(top, objects) : top)
                    .orElseGet(() -> pooled(AppRef.of(GroupKind.POD, pod.name()), pod));
        } else if (application.groupKind().equals(GroupKind.SPARK_SUBMIT)) {
            // Its id is new on every run, and its name is not.
            return pod.label("spark-app-name")
                    .map(name -> AppRef.of(GroupKind.SPARK_SUBMIT, Names.coerce(name)))
                    .orElse(application);
        }
        return Optional.ofNullable(Attribution.schedule(pod))
                .or(() -> objects.find(application).map(object -> Attribution.schedule(object.meta())))
                .orElseGet(() -> pooled(application, objects));
    }

    /** Whether it stands for all the runs whose names were generated from one. No object can have such a name. */
    public static boolean isPool(AppRef workload) {
        return workload.name().endsWith("-");
    }

    private static AppRef pooled(AppRef run, NamespaceObjects objects) {
        return objects.find(run).map(object -> pooled(run, object.meta())).orElse(run);
    }

    private static AppRef pooled(AppRef run, Meta its) {
        String stem = its.generateName();
        return stem == null ? run : AppRef.of(run.groupKind(), Names.coerce(stem.endsWith("-") ? stem : stem + "-"));
    }

    /** Its controller, or the one that controls that. */
    static Optional<AppRef> topController(Meta pod, NamespaceObjects objects) {
        return pod.controller()
                .map(owner -> Attribution.controlling(owner, pod))
                .map(controller -> above(controller, objects).orElse(controller));
    }

    /** An operator's resource that owns a Deployment is not followed: it seldom has a scale of its own. */
    static Optional<AppRef> above(AppRef controller, NamespaceObjects objects) {
        return controller.groupKind().equals(GroupKind.JOB)
                ? objects.find(controller).flatMap(job -> job.meta().owner(GroupKind.CRON_JOB))
                : Optional.empty();
    }

    /** By container, the name under which it is recommended on. Spark's own container goes by its role. */
    public static Map<String, String> advisedContainers(Meta pod, PodSpec spec) {
        return SparkPods.advisedContainers(pod, spec);
    }

    /** The containers that a workload's new pods will have, before any are injected. */
    public static Stream<String> templateContainers(KubeObject workload) {
        return templateOf(workload).containers().stream().map(Container::name);
    }

    /** Empty for a kind that has none. */
    public static PodSpec templateOf(KubeObject workload) {
        PodSpec template = PodSpec.EMPTY;
        if (workload.facts() instanceof WorkloadFacts facts) {
            template = facts.template();
        } else if (workload.facts() instanceof JobFacts job) {
            template = job.spec().template().spec();
        } else if (workload.facts() instanceof CronJobFacts cronJob) {
            template = cronJob.template().template().spec();
        }
        return template;
    }
}
