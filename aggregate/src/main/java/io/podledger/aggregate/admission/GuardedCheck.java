package io.podledger.aggregate.admission;

import io.podledger.aggregate.live.NamespaceState;
import io.podledger.model.Problem;
import io.podledger.model.output.Rejection;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.Supplier;

/** Sizing a manifest is the one part of the fold that others can feed freely, and a fault in it must not stop the books. */
public final class GuardedCheck {
    private GuardedCheck() {}

    /** Empty, with a record on {@code rejected}, if it fails. It must change nothing. What the store throws goes on. */
    public static <T> Optional<T> attempt(NamespaceState namespace, Supplier<T> judge) {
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
                    "room in namespace " + namespace.name.namespace() + " could not be judged: "
                            + e.getClass().getSimpleName());
            namespace.cluster.reject(
                    Rejection.ofRecord(namespace.name.cluster(), problem, namespace.cluster.position()));
            return Optional.empty();
        }
    }
}
