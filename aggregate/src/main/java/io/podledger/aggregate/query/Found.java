package io.podledger.aggregate.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** A single answer, with its freshness beside its own fields. */
public record Found<T>(@JsonUnwrapped T value, Freshness freshness) {}
