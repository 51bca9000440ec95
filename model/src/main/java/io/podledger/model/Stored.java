package io.podledger.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * How a record is laid out in the store. The bytes follow this alone, so the record's own name and the order of its
 * components may change freely.
 */
@Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.TYPE)
public @interface Stored {
    /** Its components, in the order in which they are written. A release may add some at the end, and may not move, remove or retype one. */
    String value();

    /** What is written before it, where it is one of an interface's several records. */
    String tag() default "";

    /** The types of the components that it no longer has, in order. Each is a {@code -} in the layout, and is passed over. */
    Class<?>[] retired() default {};
}
