package io.podledger.model;

/** A place in the {@code events} topic. */
public record Position(int partition, long offset) {}
