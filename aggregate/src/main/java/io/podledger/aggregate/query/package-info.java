/** Takes a question to its partitions, within the caller's grant, and says how fresh the answer is. */
@NullMarked
package io.podledger.aggregate.query;

import org.jspecify.annotations.NullMarked;
