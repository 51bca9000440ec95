/** The registry of kinds, and the terms in which a kind says what an object means. Each family has a folder here. */
@NullMarked
package io.podledger.model.internal.kind;

import org.jspecify.annotations.NullMarked;
