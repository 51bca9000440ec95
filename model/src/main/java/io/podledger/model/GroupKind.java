package io.podledger.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A Kubernetes kind, written {@code Kind.group}, or {@code Kind} alone in the core group. */
@Stored("group kind")
public record GroupKind(String group, String kind) implements Comparable<GroupKind> {
    private static final Recent<String, GroupKind> PARSED = new Recent<>(256, GroupKind::parseAnew);

    public static final GroupKind POD = parse("Pod");
    public static final GroupKind NAMESPACE = parse("Namespace");
    public static final GroupKind DEPLOYMENT = parse("Deployment.apps");
    public static final GroupKind REPLICA_SET = parse("ReplicaSet.apps");
    public static final GroupKind KUBEFLOW_APPLICATION = parse("SparkApplication.sparkoperator.k8s.io");
    public static final GroupKind KUBEFLOW_SCHEDULE = parse("ScheduledSparkApplication.sparkoperator.k8s.io");
    public static final GroupKind APACHE_APPLICATION = parse("SparkApplication.spark.apache.org");

    public static final GroupKind STATEFUL_SET = parse("StatefulSet.apps");
    public static final GroupKind DAEMON_SET = parse("DaemonSet.apps");
    public static final GroupKind ROLLOUT = parse("Rollout.argoproj.io");
    public static final GroupKind JOB = parse("Job.batch");
    public static final GroupKind CRON_JOB = parse("CronJob.batch");
    public static final GroupKind BCS_APPLICATION = parse("Application.bkbcs.tencent.com");
    public static final GroupKind BCS_TASK_GROUP = parse("TaskGroup.bkbcs.tencent.com");
    public static final GroupKind QUOTA = parse("ResourceQuota");
    public static final GroupKind LIMIT_RANGE = parse("LimitRange");
    public static final GroupKind HPA = parse("HorizontalPodAutoscaler.autoscaling");
    public static final GroupKind VPA = parse("VerticalPodAutoscaler.autoscaling.k8s.io");

    // These two name applications that have no object of their own in the cluster.
    public static final GroupKind SPARK_SUBMIT = parse("SparkSubmit");
    public static final GroupKind YUNIKORN_APPLICATION = parse("Application.yunikorn.apache.org");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static GroupKind parse(String text) {
        return text.length() > Names.MAX_LENGTH ? parseAnew(text) : PARSED.get(text);
    }

    private static GroupKind parseAnew(String text) {
        int dot = text.indexOf('.');
        return dot < 0 ? new GroupKind("", text) : new GroupKind(text.substring(dot + 1), text.substring(0, dot));
    }

    /** From text that Kubernetes does not validate, such as an owner's kind. The result can be part of a key. */
    public GroupKind coerced() {
        GroupKind parsed = parse(Names.coerce(toString()));
        return parsed.kind.isEmpty() ? parse(Names.coerce("_" + parsed)) : parsed;
    }

    public static GroupKind ofApiVersion(String apiVersion, String kind) {
        int slash = apiVersion.indexOf('/');
        return new GroupKind(slash < 0 ? "" : apiVersion.substring(0, slash), kind);
    }

    /** The name of its resource, unless its CRD has an unusual one. */
    public String usualPlural() {
        return kind.toLowerCase(Locale.ROOT)
                        .replaceFirst("^(endpoint)s$", "$1")
                        .replaceFirst("(?<=[^aeiou])y$", "ie")
                        .replaceFirst("(s|x|ch|sh)$", "$1e")
                + "s";
    }

    /** Whether a user who typed {@code Kind} or {@code Kind.group}, in any case, may mean this. */
    public boolean answersTo(String typed) {
        return kind.equalsIgnoreCase(typed) || toString().equalsIgnoreCase(typed);
    }

    @Override
    public int compareTo(GroupKind other) {
        int byKind = kind.compareTo(other.kind);
        return byKind == 0 ? group.compareTo(other.group) : byKind;
    }

    @JsonValue
    @Override
    public String toString() {
        return group.isEmpty() ? kind : kind + "." + group;
    }
}
