/** What the objects add up to: a mutable working set for each active namespace, whose changes are postings. */
@NullMarked
package io.podledger.aggregate.internal.books;

import org.jspecify.annotations.NullMarked;
