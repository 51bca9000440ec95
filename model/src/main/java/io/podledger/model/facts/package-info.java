/** The allow-listed fields of Kubernetes objects. Nothing outside these records reaches Kafka. */
@NullMarked
package io.podledger.model.facts;

import org.jspecify.annotations.NullMarked;
