/** Asking a server, or files: what a command that asks a question is built on. */
@NullMarked
package io.podledger.cli.client;

import org.jspecify.annotations.NullMarked;
