/** The options that several commands share, and the console. */
@NullMarked
package io.podledger.cli.option;

import org.jspecify.annotations.NullMarked;
