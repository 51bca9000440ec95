/** What ingest writes. */
@NullMarked
package io.podledger.model.event;

import org.jspecify.annotations.NullMarked;
