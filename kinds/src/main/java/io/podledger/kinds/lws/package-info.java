/** LeaderWorkerSets. */
@NullMarked
package io.podledger.kinds.lws;

import org.jspecify.annotations.NullMarked;
