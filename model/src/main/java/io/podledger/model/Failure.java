package io.podledger.model;

/** A failure that the user can act on: its message is one line, shown without a stack trace. */
public final class Failure extends RuntimeException {
    public enum Cause {
        /** A wrong call or unreadable input. */
        BAD_INPUT,
        /** The caller may not know. */
        DENIED,
        /** What was asked for is known not to exist. */
        NOT_FOUND,
        /** The time asked about is outside what the records cover. */
        OUT_OF_RANGE,
        /** The answer cannot be had now; trying again may help. */
        UNAVAILABLE
    }

    private final Cause cause;

    public Failure(Cause cause, String message) {
        super(message);
        this.cause = cause;
    }

    public static Failure badInput(String message) {
        return new Failure(Cause.BAD_INPUT, message);
    }

    public static Failure notFound(String message) {
        return new Failure(Cause.NOT_FOUND, message);
    }

    public static Failure outOfRange(String message) {
        return new Failure(Cause.OUT_OF_RANGE, message);
    }

    public static Failure unavailable(String message) {
        return new Failure(Cause.UNAVAILABLE, message);
    }

    /** Also where a future has wrapped it. */
    public static boolean isUnavailable(Throwable error) {
        return (error instanceof Failure ? error : error.getCause()) instanceof Failure failure
                && failure.cause == Cause.UNAVAILABLE;
    }

    /** The innermost message in a chain of exceptions, on one line. */
    public static String rootMessage(Throwable error) {
        String message = error.getClass().getSimpleName();
        for (Throwable next = error; next != null; next = next.getCause()) {
            if (next instanceof Failure) {
                return String.valueOf(next.getMessage());
            } else if (next.getMessage() != null && !next.getMessage().isBlank()) {
                message = next.getMessage();
            }
        }
        return message.equals("java.net.ConnectException") || message.equals("ConnectException")
                ? "no connection"
                : message.lines().findFirst().orElse(message);
    }

    public Cause cause() {
        return cause;
    }
}
