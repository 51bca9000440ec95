package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;

/** A ScheduledSparkApplication of Kubeflow's operator. */
@JsonTypeName("kubeflowSchedule")
public record KubeflowScheduleFacts(
        SparkSpec template,
        boolean suspend,
        String state,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean exclusive)
        implements Facts {

    
}
