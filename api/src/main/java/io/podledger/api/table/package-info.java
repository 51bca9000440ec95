/** Answers as rows and columns: for a terminal, and as CSV. */
@NullMarked
package io.podledger.api.table;

import org.jspecify.annotations.NullMarked;
