/** The mirror of a cluster's objects, and the events and samples that come of it. */
@NullMarked
package io.podledger.ingest;

import org.jspecify.annotations.NullMarked;
