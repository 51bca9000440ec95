/** The routes, their parameters, and the query that answers each. */
@NullMarked
package io.podledger.api.route;

import org.jspecify.annotations.NullMarked;
