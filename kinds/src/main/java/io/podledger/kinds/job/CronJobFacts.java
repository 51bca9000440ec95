package io.podledger.kinds.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;

@Stored(tag = "CronJobFacts", value = "template suspend exclusive")
@JsonTypeName("cronJob")
public record CronJobFacts(
        JobSpec template,
        boolean suspend,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean exclusive) implements Facts {}
