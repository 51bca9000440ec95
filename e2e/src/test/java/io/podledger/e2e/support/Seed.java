package io.podledger.e2e.support;

import java.util.Random;

/** A test's usual run always has the same cases. A long one tries new ones, unless {@code -Dseed} names those of an earlier run. */
public final class Seed {
    private Seed() {}

    /** A run is long if it is given that property, which says how long. */
    public static int of(String length, int usual) {
        int seed = Integer.getInteger(
                "seed", System.getProperty(length) == null ? usual : new Random().nextInt(1_000_000_000));
        System.out.println("To repeat these " + length + ": -Dseed=" + seed);
        return seed;
    }
}
