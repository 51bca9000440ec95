/** Kinds as users declare them. */
@NullMarked
package io.podledger.model.internal.declaration;

import org.jspecify.annotations.NullMarked;
