/** The commands usage, pods, changes and status. */
@NullMarked
package io.podledger.cli.usage;

import org.jspecify.annotations.NullMarked;
