package io.podledger.cli.option;

import io.podledger.model.Failure;

/** The exit codes. */
public final class Exit {
    public static final int OK = 0;

    /** The answer is no. */
    public static final int NEGATIVE = 1;

    /** A wrong call, or unreadable input. */
    public static final int WRONG_CALL = 2;

    /** Cannot tell, or cannot reach. */
    public static final int CANNOT_TELL = 3;

    private Exit() {}

    public static int of(Failure failure) {
        return switch (failure.cause()) {
            case NOT_FOUND -> NEGATIVE;
            case BAD_INPUT, DENIED -> WRONG_CALL;
            case OUT_OF_RANGE, UNAVAILABLE -> CANNOT_TELL;
        };
    }
}
