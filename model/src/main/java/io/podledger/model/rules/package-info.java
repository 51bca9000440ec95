/** The accounting rules: pure functions of facts. */
@NullMarked
package io.podledger.model.rules;

import org.jspecify.annotations.NullMarked;
