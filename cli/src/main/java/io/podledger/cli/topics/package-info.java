/** The command topics. */
@NullMarked
package io.podledger.cli.topics;

import org.jspecify.annotations.NullMarked;
