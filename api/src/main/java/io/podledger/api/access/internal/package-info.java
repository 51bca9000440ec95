/** What a token may do beside reading. */
@NullMarked
package io.podledger.api.access.internal;

import org.jspecify.annotations.NullMarked;
