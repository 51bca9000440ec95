/** The topics and ACLs that podledger needs: creating them, and checking them. */
@NullMarked
package io.podledger.kafka.topics;

import org.jspecify.annotations.NullMarked;
