/** The ids by which other systems know an application. */
@NullMarked
package io.podledger.model.internal.ids;

import org.jspecify.annotations.NullMarked;
