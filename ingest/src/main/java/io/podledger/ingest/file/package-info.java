/** The feed from files. */
@NullMarked
package io.podledger.ingest.file;

import org.jspecify.annotations.NullMarked;
