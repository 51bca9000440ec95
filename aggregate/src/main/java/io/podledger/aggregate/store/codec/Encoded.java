package io.podledger.aggregate.store.codec;

/** A value as the codec has encoded it. In a record that is being encoded, it stands for that value. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Encoded(byte[] bytes) {}
