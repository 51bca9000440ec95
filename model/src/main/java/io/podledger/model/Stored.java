package io.podledger.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Retention;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
}
