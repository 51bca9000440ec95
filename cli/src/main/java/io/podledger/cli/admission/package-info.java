/** The commands size, fit, why and release. */
@NullMarked
package io.podledger.cli.admission;

import org.jspecify.annotations.NullMarked;
