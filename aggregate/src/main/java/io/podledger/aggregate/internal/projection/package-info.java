/** The figures. Each is fed the same postings. */
@NullMarked
package io.podledger.aggregate.internal.projection;

import org.jspecify.annotations.NullMarked;
