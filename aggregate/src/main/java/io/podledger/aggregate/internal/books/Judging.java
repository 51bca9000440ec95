package io.podledger.aggregate.internal.books;

import io.podledger.model.Problem;
import io.podledger.model.output.Rejection;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Supplier;

/** Sizing a manifest is the one part of the fold that others can feed freely, and a fault in it must not stop the books. */
public final class Judging {
    private Judging() {}

    /** Empty, with a record on {@code rejected}, if it fails. It must change nothing. What the store throws goes on. */
    public static <T> Optional<T> attempt(NamespaceBook book, Supplier<T> judge) {
        try {
            return Optional.of(judge.get());
        } catch (NullPointerException
                | ClassCastException
                | ArithmeticException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | NoSuchElementException e) {
            var problem = new Problem(
                    "",
                    "room in namespace " + book.name.namespace() + " could not be judged: "
                            + e.getClass().getSimpleName());
            book.cluster.reject(Rejection.ofRecord(book.name.cluster(), problem, book.cluster.position()));
            return Optional.empty();
        }
    }
}
