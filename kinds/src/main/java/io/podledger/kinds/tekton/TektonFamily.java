package io.podledger.kinds.tekton;

import io.podledger.kinds.batch.BatchFacts;
import io.podledger.kinds.batch.BatchKinds;
import io.podledger.kinds.batch.BatchPods;
import io.podledger.kinds.batch.BatchStatus;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.GroupKind;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A PipelineRun owns its TaskRuns, and each of those one pod. */
public final class TektonFamily implements KindFamily {
    @Override
    public List<KindSpec<?>> kinds() {
        return Stream.of("TaskRun", "PipelineRun")
                .map(name -> new GroupKind("tekton.dev", name))
                .<KindSpec<?>>map(kind -> BatchKinds.job(kind, "v1", kind.usualPlural(), TektonFamily::read)
                        .alsoIn("v1beta1")
                        .with(Trait.SIZED_BY_CHILDREN)
                        .with(Trait.DECLARABLE))
                .toList();
    }

    private static BatchFacts read(Field run) {
        return BatchFacts.of(
                run.get("spec"),
                spec -> BatchPods.unknown("Tekton makes its pods from its tasks, its own settings and the LimitRanges"),
                run.at("/spec/status").text("").endsWith("RunPending"),
                status(run.get("status")));
    }

    /** One condition tells it all: it is Unknown until the run ends. */
    private static BatchStatus status(Field status) {
        Instant start = status.get("startTime").time();
        for (Field condition : status.get("conditions").items()) {
            if (condition.get("type").text("").equals("Succeeded")) {
                String outcome = condition.get("status").text("Unknown");
                boolean succeeded = outcome.equals("True");
                return outcome.equals("Unknown")
                        ? BatchStatus.of("Running", start, null)
                        : BatchStatus.of(
                                succeeded ? "Succeeded" : "Failed",
                                start,
                                BatchStatus.End.of(
                                        succeeded,
                                        status.get("completionTime").time(),
                                        condition.get("reason").reason(),
                                        condition.get("message")));
            }
        }
        return BatchStatus.of("Pending", start, null);
    }
}
