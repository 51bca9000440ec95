/** KubeRay. */
@NullMarked
package io.podledger.kinds.ray;

import org.jspecify.annotations.NullMarked;
