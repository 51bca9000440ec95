/** The main class, and the list of commands. */
@NullMarked
package io.podledger.cli;

import org.jspecify.annotations.NullMarked;
