/** One reader per Kubernetes kind, from an object's JSON to its facts. */
@NullMarked
package io.podledger.model.read;

import org.jspecify.annotations.NullMarked;
