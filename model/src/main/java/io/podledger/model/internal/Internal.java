package io.podledger.model.internal;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A member of a released type that is public only for podledger's own modules. The promise of compatibility leaves it out. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
public @interface Internal {}
