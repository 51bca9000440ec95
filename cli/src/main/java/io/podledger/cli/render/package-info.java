/** Answers as tables, JSON, YAML and CSV. */
@NullMarked
package io.podledger.cli.render;

import org.jspecify.annotations.NullMarked;
