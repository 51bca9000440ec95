package io.podledger.api;

import java.util.Optional;
import java.util.function.Supplier;

/** What the process says of its own health. Each check returns what is wrong, if anything. */
public record Probes(Supplier<Optional<String>> live, Supplier<Optional<String>> ready) {}
