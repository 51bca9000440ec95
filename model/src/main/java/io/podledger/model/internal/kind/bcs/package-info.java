/** The Applications and TaskGroups of BlueKing BCS. */
@NullMarked
package io.podledger.model.internal.kind.bcs;

import org.jspecify.annotations.NullMarked;
