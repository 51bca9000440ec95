/** Upgrades a store of schema 1, which 0.1.0 and 0.2.0 wrote. */
@NullMarked
package io.podledger.migration.schema1;

import org.jspecify.annotations.NullMarked;
