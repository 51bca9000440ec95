/** Reads the fields that many kinds share from an object's JSON. */
@NullMarked
package io.podledger.kinds.reader;

import org.jspecify.annotations.NullMarked;
