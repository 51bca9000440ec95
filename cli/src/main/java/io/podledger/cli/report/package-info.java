/** The command report. */
@NullMarked
package io.podledger.cli.report;

import org.jspecify.annotations.NullMarked;
