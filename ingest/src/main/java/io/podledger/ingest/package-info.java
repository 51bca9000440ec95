/** Mirrors a feed's objects, and turns the mirror's changes into events. */
@NullMarked
package io.podledger.ingest;

import org.jspecify.annotations.NullMarked;
