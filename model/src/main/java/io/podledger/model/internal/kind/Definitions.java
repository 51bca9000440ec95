package io.podledger.model.internal.kind;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.Amount;
import io.podledger.model.AppRef;
import io.podledger.model.Problem;
import io.podledger.model.facts.Meta;
import io.podledger.model.rules.Declared;
import io.podledger.model.rules.Definition;
import io.podledger.model.rules.RunStatus;
import org.jspecify.annotations.Nullable;

/** Makes definitions, a part at a time. */
public final class Definitions {
    /** The field of a problem that says why a size cannot be known in advance. */
    public static final String UNKNOWN_SIZE = "size";

    private Definitions() {}

    public static Definition of(AppRef application, @Nullable AppRef parent, String state, @Nullable RunStatus run) {
        return new Definition(application, parent, state, null, Amount.NONE, null, null, run);
    }

    public static Definition scaled(Definition base, Definition.Scale scale) {
        return new Definition(
                base.application(),
                base.parent(),
                base.state(),
                base.declared(),
                base.recurring(),
                scale,
                base.problem(),
                base.run());
    }

    public static Definition declaring(Definition base, Declared declared) {
        return sized(base, declared, base.recurring(), base.problem());
    }

    public static Definition recurring(Definition base, Amount eachRun) {
        return sized(base, base.declared(), eachRun, base.problem());
    }

    public static Definition unsized(Definition base, Problem why) {
        return sized(base, base.declared(), base.recurring(), why);
    }

    /** Changes with every edit of the object's spec. */
    public static String revisionOf(Meta meta) {
        return "g" + requireNonNullElse(meta.generation(), 1L);
    }

    private static Definition sized(
            Definition base, @Nullable Declared declared, Amount recurring, @Nullable Problem problem) {
        return new Definition(
                base.application(),
                base.parent(),
                base.state(),
                declared,
                recurring,
                base.scale(),
                problem,
                base.run());
    }
}
