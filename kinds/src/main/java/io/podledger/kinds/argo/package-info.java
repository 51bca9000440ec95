/** Argo Workflows. */
@NullMarked
package io.podledger.kinds.argo;

import org.jspecify.annotations.NullMarked;
