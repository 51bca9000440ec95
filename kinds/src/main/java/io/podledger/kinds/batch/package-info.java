/** What the jobs of most operators have in common. */
@NullMarked
package io.podledger.kinds.batch;

import org.jspecify.annotations.NullMarked;
