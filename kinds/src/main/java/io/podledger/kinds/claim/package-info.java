/** PersistentVolumeClaims, and claims to devices. */
@NullMarked
package io.podledger.kinds.claim;

import org.jspecify.annotations.NullMarked;
