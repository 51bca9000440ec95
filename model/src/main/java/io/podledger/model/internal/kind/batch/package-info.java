/** What the operators of batch jobs have in common: their facts, and the rules for them. A family adds only its readers. */
@NullMarked
package io.podledger.model.internal.kind.batch;

import org.jspecify.annotations.NullMarked;
