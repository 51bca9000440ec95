/** The command completions. */
@NullMarked
package io.podledger.cli.runs;

import org.jspecify.annotations.NullMarked;
