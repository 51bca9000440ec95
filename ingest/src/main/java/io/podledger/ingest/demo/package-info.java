/** The simulated cluster. */
@NullMarked
package io.podledger.ingest.demo;

import org.jspecify.annotations.NullMarked;
