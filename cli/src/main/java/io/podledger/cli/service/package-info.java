/** The long-running parts, wired by hand. */
@NullMarked
package io.podledger.cli.service;

import org.jspecify.annotations.NullMarked;
