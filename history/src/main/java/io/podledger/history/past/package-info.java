/** What the history covers and a caller may see of it; a past instant, changes, and charts. */
@NullMarked
package io.podledger.history.past;

import org.jspecify.annotations.NullMarked;
