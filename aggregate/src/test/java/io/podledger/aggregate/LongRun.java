package io.podledger.aggregate;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** With {@code -Dtries=N}, each property gets so many tries from a fresh seed, or from {@code -Dseed}. Without, it keeps its own. */
public final class LongRun implements AroundPropertyHook {
    private static final Integer TRIES = Integer.getInteger("tries");
    private static final int SEED = Integer.getInteger("seed", new Random().nextInt(1_000_000_000));

    /** For a property that is no jqwik's. */
    public static IntStream seeds(int usualTries) {
        return TRIES == null ? IntStream.range(0, usualTries) : IntStream.range(SEED, SEED + TRIES);
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        if (TRIES != null) {
            System.out.println("To repeat " + context.label() + ": -Dtries=" + TRIES + " -Dseed=" + SEED);
            context.attributes().setTries(TRIES);
            context.attributes().setSeed(String.valueOf(SEED));
        }
        return property.execute();
    }

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }
}
