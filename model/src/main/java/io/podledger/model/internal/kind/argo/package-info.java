/** Argo's Workflows and their schedules. */
@NullMarked
package io.podledger.model.internal.kind.argo;

import org.jspecify.annotations.NullMarked;
