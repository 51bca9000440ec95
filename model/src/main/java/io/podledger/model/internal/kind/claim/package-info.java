/** PersistentVolumeClaims, ResourceClaims and their templates. */
@NullMarked
package io.podledger.model.internal.kind.claim;

import org.jspecify.annotations.NullMarked;
