/** The command recommend. */
@NullMarked
package io.podledger.cli.advice;

import org.jspecify.annotations.NullMarked;
