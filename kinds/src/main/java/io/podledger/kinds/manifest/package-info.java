/** Reads files of manifests and of settings, as people save them. */
@NullMarked
package io.podledger.kinds.manifest;

import org.jspecify.annotations.NullMarked;
