package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The fields of an object, beyond its metadata, that the rules need. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public sealed interface Facts
        permits PodFacts,
                NamespaceFacts,
                KubeflowApplicationFacts,
                KubeflowScheduleFacts,
                ApacheApplicationFacts,
                JobFacts,
                CronJobFacts,
                WorkloadFacts,
                BcsApplicationFacts,
                BcsTaskGroupFacts,
                QuotaFacts,
                LimitRangeFacts,
                HpaFacts,
                VpaFacts {}
