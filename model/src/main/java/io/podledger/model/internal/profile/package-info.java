/** What is known of an application beside its figures. */
@NullMarked
package io.podledger.model.internal.profile;

import org.jspecify.annotations.NullMarked;
