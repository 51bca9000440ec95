package io.podledger.kinds.spark;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;

/** A ScheduledSparkApplication of Kubeflow's operator. */
@Stored(tag = "KubeflowScheduleFacts", value = "template suspend state exclusive")
@JsonTypeName("kubeflowSchedule")
public record KubeflowScheduleFacts(
        SparkSpec template,
        boolean suspend,
        String state,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean exclusive)
        implements Facts {}
