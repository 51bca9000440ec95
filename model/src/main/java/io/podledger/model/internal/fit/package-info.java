/** Whether manifests would be admitted. Queries and reservations both decide here. */
@NullMarked
package io.podledger.model.internal.fit;

import org.jspecify.annotations.NullMarked;
