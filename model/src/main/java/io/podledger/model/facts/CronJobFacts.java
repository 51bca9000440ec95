package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.internal.Internal;

@JsonTypeName("cronJob")
public record CronJobFacts(
        JobSpec template,
        boolean suspend,

        @Internal @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean exclusive) implements Facts {

    public CronJobFacts(JobSpec template, boolean suspend) {
        this(template, suspend, false);
    }
}
