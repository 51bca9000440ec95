package io.podledger.model.facts;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;

/**
 * A Deployment, StatefulSet or DaemonSet.
 *
 * @param replicas how many pods it wants
 * @param selector with each of {@code matchLabels} as an {@code In} term
 */
@JsonTypeName("workload")
public record WorkloadFacts(long replicas, List<Requirement> selector, PodSpec template) implements Facts {}
