/** What is kept of any Kubernetes object, of a pod and of a quota. Nothing but facts reaches Kafka. */
@NullMarked
package io.podledger.model.facts;

import org.jspecify.annotations.NullMarked;
