package io.podledger.aggregate.advice;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.autoscaler.ScaledResource;
import io.podledger.kinds.autoscaler.Workloads;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Json;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Quantity;
import io.podledger.model.facts.Container;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.output.Recommendation;
import io.podledger.model.output.SparkAdvice;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A recommendation as {@code kubectl patch} takes it.
 *
 * @param type for its {@code --type}
 * @param local there is no one object to patch, so it is for the manifest that runs are made from
 */
public record Patch(String type, boolean local, JsonNode body) {
    /** Empty for a workload that has no template, such as a plain spark-submit. */
    public static Optional<Patch> of(Recommendation advice, @Nullable KubeObject workload) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        var name = new AppRef(advice.group(), advice.kind(), advice.name());
        SparkAdvice spark = advice.spark();
        if (spark != null) {
            spark.edits().stream()
                    .filter(edit -> edit.field().startsWith("spec."))
                    .forEach(edit -> put(body, edit));
        } else if (workload != null && !name.groupKind().equals(GroupKind.JOB)) {
            String template =
                    name.groupKind().equals(GroupKind.CRON_JOB) ? "/spec/jobTemplate/spec/template" : "/spec/template";
            // One that a webhook injects is not in the template, and a patch would add it there.
            for (Container container : Workloads.templateOf(workload).containers()) {
                advice.containers().stream()
                        .filter(one -> one.name().equals(container.name())
                                && !one.target().isEmpty())
                        .forEach(one -> request(
                                body.withArray(template + "/spec/containers")
                                        .addObject()
                                        .put("name", one.name()),
                                one.target(),
                                container));
            }
        }
        return body.isEmpty()
                ? Optional.empty()
                : Optional.of(new Patch(spark == null ? "strategic" : "merge", Workloads.isPool(name), body));
    }

    /** A field ends in a name, or in a setting's key within brackets. */
    private static void put(ObjectNode body, SparkAdvice.Edit edit) {
        int last = edit.field().endsWith("]")
                ? edit.field().indexOf('[')
                : edit.field().lastIndexOf('.');
        body.withObject("/" + edit.field().substring(0, last).replace('.', '/'))
                .put(edit.field().substring(last + 1).replace("]", ""), edit.value());
    }

    /** A request may not be above its limit. */
    private static void request(ObjectNode patch, Amount target, Container container) {
        for (ScaledResource resource : ScaledResource.values()) {
            if (target.get(resource.key()).signum() > 0) {
                String text = resource == ScaledResource.CPU
                        ? target.get(Amount.CPU) + "m"
                        : target.dividedUp(1 << 20).get(Amount.MEMORY) + "Mi";
                patch.withObject("/resources/requests").put(resource.toString(), text);
                Quantity limit = container.resources().limits().get(resource.toString());
                if (limit != null && limit.compareTo(Quantity.parse(text)) < 0) {
                    patch.withObject("/resources/limits").put(resource.toString(), text);
                }
            }
        }
    }
}
