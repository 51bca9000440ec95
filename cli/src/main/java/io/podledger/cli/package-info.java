/** The entry point and the commands. */
@NullMarked
package io.podledger.cli;

import org.jspecify.annotations.NullMarked;
