package io.podledger.model.rules;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.KubeflowApplicationFacts;
import io.podledger.model.facts.KubeflowScheduleFacts;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the object that defines an application says about it.
 *
 * @param state in the words of the object's own kind
 * @param problem why the application could not be sized
 * @param run absent for an application that never completes
 */
public record Definition(
        AppRef application,
        @Nullable AppRef parent,
        String state,
        Amount declared,
        Amount recurring,
        @Nullable Problem problem,
        @Nullable RunStatus run) {

    public static Optional<Definition> of(KubeObject object) {
        Facts facts = object.facts();
        if (facts instanceof KubeflowApplicationFacts application) {
            return Optional.of(KubeflowRules.application(object.meta(), application));
        } else if (facts instanceof KubeflowScheduleFacts schedule) {
            return Optional.of(KubeflowRules.schedule(object.meta(), schedule));
        } else if (facts == null && !Set.of(GroupKind.POD, GroupKind.NAMESPACE).contains(object.kind())) {
            return Optional.of(of(AppRef.of(object.kind(), object.meta().name()), null, "Unreadable", null));
        }
        return Optional.empty();
    }

    static Definition of(AppRef application, @Nullable AppRef parent, String state, @Nullable RunStatus run) {
        return new Definition(application, parent, state, Amount.NONE, Amount.NONE, null, run);
    }

    Definition declaring(Amount amount) {
        return new Definition(application, parent, state, amount, recurring, problem, run);
    }

    Definition recurring(Amount amount) {
        return new Definition(application, parent, state, declared, amount, problem, run);
    }

    /** Adds figures that need sizing, or else the reason why Spark would refuse the spec. */
    Definition sized(UnaryOperator<Definition> sizing) {
        try {
            return sizing.apply(this);
        } catch (ProblemException e) {
            return new Definition(application, parent, state, declared, recurring, e.problem(), run);
        }
    }
}
