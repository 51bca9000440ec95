package io.podledger.kinds.spark;

import io.podledger.kinds.spi.Declared;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Timeline;
import io.podledger.model.ProblemException;
import io.podledger.model.Recent;
import io.podledger.model.amount.Amount;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sizes specs as one operator does, and remembers them: an application's spec comes again with each change of its status. */
final class SparkSizer {
    private record Sized(SparkSize size, Declared initial, Declared least) {}

    private final Function<SparkSpec, SparkSize> operator;
    private final Recent<SparkSpec, Sized> recent = new Recent<>(256, this::anew);

    SparkSizer(Function<SparkSpec, SparkSize> operator) {
        this.operator = operator;
    }

    /** Throws ProblemException if Spark would refuse the spec. */
    SparkSize size(SparkSpec spec) {
        return sized(spec).size;
    }

    /** With dynamic allocation, an application that runs declares only its minimum. */
    Definition declaring(Definition base, SparkSpec spec, boolean running) {
        return withSize(base, spec, sized -> base.declaring(running ? sized.least : sized.initial));
    }

    /** A run that nobody saw is taken to have declared what a running one does. */
    Timeline timeline(@Nullable SparkSpec spec) {
        try {
            return Timeline.declaring(spec == null ? null : sized(spec).least);
        } catch (ProblemException e) {
            return Timeline.NONE;
        }
    }

    /** Nothing, for a spec that Spark would refuse. */
    Amount initial(SparkSpec spec) {
        try {
            return sized(spec).initial.total();
        } catch (ProblemException e) {
            return Amount.NONE;
        }
    }

    Definition recurring(Definition base, SparkSpec spec) {
        return withSize(base, spec, sized -> base.withRunsOf(sized.initial.total()));
    }

    private Definition withSize(Definition base, SparkSpec spec, Function<Sized, Definition> use) {
        try {
            return use.apply(sized(spec));
        } catch (ProblemException e) {
            return base.unsized(e.problem());
        }
    }

    private Sized sized(SparkSpec spec) {
        return spec.isSmall() ? recent.get(spec) : anew(spec);
    }

    private Sized anew(SparkSpec spec) {
        SparkSize size = operator.apply(spec);
        return new Sized(
                size,
                size.declared(size.executors().initial()),
                size.declared(size.executors().min()));
    }
}
