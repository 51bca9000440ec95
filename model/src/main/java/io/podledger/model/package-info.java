/** Values that every module shares: amounts, quantities, names and their JSON form. */
@NullMarked
package io.podledger.model;

import org.jspecify.annotations.NullMarked;
