package io.podledger.model;

/** A place in the {@code events} topic. */
@Stored("partition offset")
public record Position(int partition, long offset) {}
