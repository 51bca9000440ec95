/** Completions, and all that their runs consumed and cost. */
@NullMarked
package io.podledger.history.runs;

import org.jspecify.annotations.NullMarked;
