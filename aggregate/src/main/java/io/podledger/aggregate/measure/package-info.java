/** The fold over samples: the latest use, and the recommender. It reads the ledger's store and never writes to it. */
@NullMarked
package io.podledger.aggregate.measure;

import org.jspecify.annotations.NullMarked;
