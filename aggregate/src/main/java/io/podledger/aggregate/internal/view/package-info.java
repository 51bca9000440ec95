/** The last committed figures, which queries read without decoding them. */
@NullMarked
package io.podledger.aggregate.internal.view;

import org.jspecify.annotations.NullMarked;
