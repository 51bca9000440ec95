/** Manifests that are read together. */
@NullMarked
package io.podledger.model.read.internal;

import org.jspecify.annotations.NullMarked;
