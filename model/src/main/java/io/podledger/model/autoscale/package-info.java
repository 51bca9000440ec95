/** What the Horizontal and Vertical Pod Autoscalers compute, as pure rules. */
@NullMarked
package io.podledger.model.autoscale;

import org.jspecify.annotations.NullMarked;
