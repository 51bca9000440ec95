/** The feed from a Kubernetes API server. */
@NullMarked
package io.podledger.ingest.kube;

import org.jspecify.annotations.NullMarked;
