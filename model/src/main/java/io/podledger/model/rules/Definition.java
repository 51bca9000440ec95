package io.podledger.model.rules;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.Problem;
import io.podledger.model.facts.KubeObject;
import io.podledger.model.facts.Requirement;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.quota.PodClass;
import java.util.List;
import java.util.Optional;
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
        @Nullable Declared declared,
        Amount recurring,
        @Nullable Scale scale,
        @Nullable Problem problem,
        @Nullable RunStatus run) {

    /** How many pods a long-running application wants, and which pods are its own. */
    public record Scale(
            long replicas,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Requirement> selector) {}

    

    public Definition map(UnaryOperator<Amount> amounts, UnaryOperator<PodClass> classes) {
        Declared mapped = declared == null ? null : declared.map(amounts, classes);
        return new Definition(application, parent, state, mapped, amounts.apply(recurring), scale, problem, run);
    }
}
