/** Lists and watches of an API server. */
@NullMarked
package io.podledger.ingest.kube;

import org.jspecify.annotations.NullMarked;
