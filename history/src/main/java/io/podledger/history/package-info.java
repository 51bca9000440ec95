/** Where questions get the past from, and the follower that keeps it for a server. */
@NullMarked
package io.podledger.history;

import org.jspecify.annotations.NullMarked;
