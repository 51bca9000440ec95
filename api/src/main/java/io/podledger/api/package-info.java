/** The HTTP server, and the page. */
@NullMarked
package io.podledger.api;

import org.jspecify.annotations.NullMarked;
