/** KubeRay's clusters, jobs and services. */
@NullMarked
package io.podledger.model.internal.kind.ray;

import org.jspecify.annotations.NullMarked;
