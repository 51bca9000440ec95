package io.podledger.aggregate.store;

/**
 * An entry found by a scan.
 *
 * @param name its key, without the range's prefix
 */
public record Row<T>(String name, T value) {}
