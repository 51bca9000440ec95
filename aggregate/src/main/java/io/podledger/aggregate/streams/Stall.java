package io.podledger.aggregate.streams;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Tells the errors that a new stream thread gets past: the broker has given a transaction up, or was not ready. */
final class Stall {
    /** For an answer that they do not expect of a request, Kafka's clients throw only its words. */
    private static final List<String> WORDS = Stream.of(Errors.values())
            .filter(error -> passes(error.exception()))
            .map(Errors::message)
            .toList();

    private Stall() {}

    static boolean caused(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> passes(cause)
                        || (cause instanceof KafkaException
                                && WORDS.stream().anyMatch(String.valueOf(cause.getMessage())::contains)));
    }

    private static boolean passes(@Nullable Throwable error) {
        return error instanceof InvalidTxnStateException
                || error instanceof TransactionAbortableException
                || error instanceof ApplicationRecoverableException
                || error instanceof RetriableException
                // Kafka 4.4 answers this to a commit that arrives while it aborts the transaction for its age.
                || error instanceof UnknownServerException;
    }
}
