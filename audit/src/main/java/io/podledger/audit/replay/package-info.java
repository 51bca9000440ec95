/** Folding the log again: replay, export, verify and rebuild. */
@NullMarked
package io.podledger.audit.replay;

import org.jspecify.annotations.NullMarked;
