/** The past as Parquet, a file for each table and day. */
@NullMarked
package io.podledger.history.parquet;

import org.jspecify.annotations.NullMarked;
