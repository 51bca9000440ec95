/** No part of the Java API: anything in or under a package of this name may change in any release. */
@NullMarked
package io.podledger.model.internal;

import org.jspecify.annotations.NullMarked;
