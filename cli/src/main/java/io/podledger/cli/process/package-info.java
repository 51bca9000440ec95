/** A running service's data directory, health, log and lifetime. */
@NullMarked
package io.podledger.cli.process;

import org.jspecify.annotations.NullMarked;
