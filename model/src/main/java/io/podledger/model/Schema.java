package io.podledger.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.RetentionPolicy;

/** The version of a topic's format. Raise it when a reader of the last one would misread a record. */
@java.lang.annotation.Retention(RetentionPolicy.RUNTIME)
@java.lang.annotation.Target(ElementType.TYPE)
public @interface Schema {
    int value();
}
