/** JSON, names, errors and the other terms that every module shares. */
@NullMarked
package io.podledger.model;

import org.jspecify.annotations.NullMarked;
