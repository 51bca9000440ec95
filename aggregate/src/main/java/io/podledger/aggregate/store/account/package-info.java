/** The stored records of the accounts. */
@NullMarked
package io.podledger.aggregate.store.account;

import org.jspecify.annotations.NullMarked;
