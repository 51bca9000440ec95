/** Tables and CSV, for the API and the commands alike. */
@NullMarked
package io.podledger.api.table;

import org.jspecify.annotations.NullMarked;
