/** The only writer: it holds what changed, and writes and publishes each key once for a commit. */
@NullMarked
package io.podledger.aggregate.internal.commit;

import org.jspecify.annotations.NullMarked;
