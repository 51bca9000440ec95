package io.podledger.model;

/** Carries a problem out of a reader or a rule. Bad input is routine, so it has no stack trace. */
public final class ProblemException extends RuntimeException {
    private final Problem problem;

    public ProblemException(Problem problem) {
        super(problem.toString(), null, false, false);
        this.problem = problem;
    }

    public ProblemException(String field, String reason) {
        this(new Problem(field, reason));
    }

    public Problem problem() {
        return problem;
    }
}
