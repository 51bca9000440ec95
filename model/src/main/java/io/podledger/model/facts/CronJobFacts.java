package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;

@JsonTypeName("cronJob")
public record CronJobFacts(JobSpec template, boolean suspend) implements Facts {}
