/** The commands replay, verify, rebuild, export, import and forget. */
@NullMarked
package io.podledger.cli.audit;

import org.jspecify.annotations.NullMarked;
