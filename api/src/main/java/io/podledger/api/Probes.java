package io.podledger.api;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What the process says of its own health. Each check returns what is wrong, if anything.
 *
 * @param problems what is amiss, whether or not it makes the process unready
 */
public record Probes(
        Supplier<Optional<String>> live, Supplier<Optional<String>> ready, Supplier<List<String>> problems) {}
