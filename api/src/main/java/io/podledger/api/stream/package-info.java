/** Server-sent events. */
@NullMarked
package io.podledger.api.stream;

import org.jspecify.annotations.NullMarked;
