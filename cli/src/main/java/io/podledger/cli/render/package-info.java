/** Output formats, and the columns that several commands share. */
@NullMarked
package io.podledger.cli.render;

import org.jspecify.annotations.NullMarked;
