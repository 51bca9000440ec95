package io.podledger.model.event;

import java.util.List;

/**
 * The labels that ingest is told to heed.
 *
 * @param team those that name a team, in order and joined by commas
 * @param kept those that applications carry
 * @param node those that make a node's class
 */
public record LabelKeys(String team, List<String> kept, List<String> node) {}
