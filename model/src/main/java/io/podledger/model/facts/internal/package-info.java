/** Selecting by what objects state. */
@NullMarked
package io.podledger.model.facts.internal;

import org.jspecify.annotations.NullMarked;
