/** Where commands get their answers: a server, or files folded on the spot. */
@NullMarked
package io.podledger.cli.client;

import org.jspecify.annotations.NullMarked;
