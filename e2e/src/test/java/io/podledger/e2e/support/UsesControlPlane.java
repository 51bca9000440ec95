package io.podledger.e2e.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The class has the shared control plane to itself. It runs late, when those that {@link MostlyWaits} have let go. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ResourceLock("control plane")
@Order(Integer.MAX_VALUE)
public @interface UsesControlPlane {}
