package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;

@JsonTypeName("cronJob")
public record CronJobFacts(
        JobSpec template,
        boolean suspend,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean exclusive) implements Facts {

    
}
