/** The DuckDB file: its tables, how records get into them, and the means to ask it. */
@NullMarked
package io.podledger.history.table;

import org.jspecify.annotations.NullMarked;
