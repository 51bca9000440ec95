/** Files in place of a cluster. */
@NullMarked
package io.podledger.ingest.file;

import org.jspecify.annotations.NullMarked;
