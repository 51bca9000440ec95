/** Completions. */
@NullMarked
package io.podledger.aggregate.runs;

import org.jspecify.annotations.NullMarked;
