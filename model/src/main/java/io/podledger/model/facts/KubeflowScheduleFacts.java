package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.internal.Internal;

/** A ScheduledSparkApplication of Kubeflow's operator. */
@JsonTypeName("kubeflowSchedule")
public record KubeflowScheduleFacts(
        SparkSpec template,
        boolean suspend,
        String state,

        @Internal @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean exclusive)
        implements Facts {

    public KubeflowScheduleFacts(SparkSpec template, boolean suspend, String state) {
        this(template, suspend, state, false);
    }
}
