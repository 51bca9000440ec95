package io.podledger.e2e.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The class has the first control plane, and the cores, to itself: it runs when those that {@link MostlyWaits} are done. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ResourceLock("control plane")
@Order(Integer.MAX_VALUE)
public @interface UsesControlPlane {}
