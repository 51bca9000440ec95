/** The command that closes a month, and the files that it writes. */
@NullMarked
package io.podledger.cli.statement;

import org.jspecify.annotations.NullMarked;
