package io.podledger.kinds.spi;

/**
 * How many executors there will be. Without dynamic allocation the three counts are equal.
 *
 * @param max {@link #UNBOUNDED} if nothing limits them
 */
public record ExecutorCounts(boolean dynamic, int initial, int min, int max) {
    public static final int UNBOUNDED = Integer.MAX_VALUE;
}
