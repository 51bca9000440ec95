package io.podledger.e2e.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** For a long class. With {@code -Dturn=N}, it runs only if N leaves this remainder; without, it always does. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(Turn.Condition.class)
public @interface Turn {
    int TURNS = 4;

    int value();

    final class Condition implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            int own = context.getRequiredTestClass().getAnnotation(Turn.class).value();
            return Integer.getInteger("turn", own) % TURNS == own
                    ? ConditionEvaluationResult.enabled("its turn")
                    : ConditionEvaluationResult.disabled("it runs with -Dturn=" + own + ", or with no turn");
        }
    }
}
