package io.podledger.e2e.render;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.kinds.reader.Field;
import io.podledger.kinds.reader.PodSpecReader;
import io.podledger.kinds.spi.Definition;
import io.podledger.kinds.spi.Ids;
import io.podledger.kinds.spi.KindFamily;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.PodSet;
import io.podledger.kinds.spi.RunStatus;
import io.podledger.kinds.spi.Submission;
import io.podledger.model.AppRef;
import io.podledger.model.GroupKind;
import io.podledger.model.Stored;
import io.podledger.model.facts.Facts;
import io.podledger.model.facts.Meta;
import io.podledger.model.facts.PodSpec;
import java.util.List;

/** A kind that podledger lacks, for {@code NewKindIT}: its facts, its reader and its rules. */
public final class RenderFamily implements KindFamily {
    private static final GroupKind RENDER = GroupKind.parse("Render.example.com");

    @JsonTypeName("render")
    @Stored(tag = "Render", value = "worker workers phase")
    public record RenderFacts(PodSpec worker, long workers, String phase) implements Facts {}

    @Override
    public List<KindSpec<?>> kinds() {
        return List.of(KindSpec.of(RENDER, "v1", "renders", RenderFacts.class, RenderFamily::read)
                .defining(RenderFamily::define)
                .submitting(render -> Submission.of(PodSet.ofPods(render.worker, render.workers))));
    }

    private static RenderFacts read(Field render) {
        Field spec = render.get("spec");
        return new RenderFacts(
                PodSpecReader.read(spec.get("worker")),
                spec.get("workers").count(1),
                render.get("status").get("phase").fact("New"));
    }

    private static Definition define(Meta meta, RenderFacts render) {
        RunStatus.Stage stage = render.phase.equals("Done") ? RunStatus.Stage.SUCCEEDED : RunStatus.Stage.STARTED;
        var run = new RunStatus(stage, null, new RunStatus.Details(null, null, null, Ids.NONE, null));
        return Definition.of(AppRef.of(RENDER, meta.name()), null, render.phase, run);
    }
}
