package io.podledger.kinds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.chart.OtherKinds;
import io.podledger.kinds.reader.Typos;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.kinds.workload.WorkloadFamily;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.facts.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers every document of the input, for {@code size} and {@code fit}. One may draw on a template that comes later, or in another file. */
public final class SubmittedManifests {
    private static final Set<GroupKind> TEMPLATE_KINDS =
            Kinds.ALL.stream().flatMap(kind -> kind.templateKinds().stream()).collect(Collectors.toSet());

    /** Those of our kinds are kept whole. That is some thousands of workloads. */
    private static final int MOST_BYTES = 64 << 20;

    private static final int BYTES_OF_A_VALUE = 120;

    private final List<Manifests.Entry> entries = new ArrayList<>();
    private final List<JsonNode> templates = new ArrayList<>();
    private final List<Manifests.Entry> claims = new ArrayList<>();
    private final List<Manifests.Entry> rest = new ArrayList<>();
    private final String defaultNamespace;
    private long bytes;

    public SubmittedManifests(String defaultNamespace) {
        this.defaultNamespace = defaultNamespace;
    }

    public String defaultNamespace() {
        return defaultNamespace;
    }

    public void add(Manifests.Entry entry) {
        KubeObject object = entry.object();
        // What `kubectl get all` prints beside a Deployment.
        if (object.kind().equals(GroupKind.REPLICA_SET) && WorkloadFamily.standsForItsOwner(object.meta())) {
            return;
        }
        (Kinds.makesPods(object) ? entries : Kinds.has(object.kind(), Trait.CLAIM) ? claims : rest).add(entry);
        count(entry.json());
    }

    public void addOther(JsonNode object) {
        if (TEMPLATE_KINDS.contains(OtherKinds.kindOf(object))) {
            templates.add(object);
            count(object);
        }
        JsonNode summary = OtherKinds.summaryOf(object);
        KubeObject read = Kinds.find(summary)
                .map(kind -> kind.read(summary, defaultNamespace))
                .orElseGet(() -> OtherKinds.read(summary, defaultNamespace));
        add(new Manifests.Entry(read, false, summary, "the input"));
    }

    private void count(JsonNode json) {
        bytes += BYTES_OF_A_VALUE + (json.isTextual() ? json.textValue().length() : 0);
        if (bytes > MOST_BYTES) {
            throw Failure.badInput(
                    "the jobs, workloads, pods and claims in it are beyond the limit of " + (MOST_BYTES >> 20)
                            + " MiB in memory: split them; `podledger usage --from` reads a whole cluster");
        }
        json.fieldNames().forEachRemaining(name -> bytes += name.length());
        json.forEach(this::count);
    }

    /** Those that make pods. */
    public List<Manifests.Entry> entries() {
        return entries.stream().map(this::withTemplate).toList();
    }

    public List<Manifests.Entry> claims() {
        return claims;
    }

    /** All else. Of a kind that is not followed, only a summary is kept. */
    public List<Manifests.Entry> rest() {
        return rest;
    }

    /** For input in which nothing makes pods: what it has instead. */
    public String whatWasFound() {
        List<String> kinds = rest.stream()
                .map(entry -> entry.object().kind().kind())
                .distinct()
                .sorted()
                .toList();
        String meant = kinds.stream()
                .flatMap(found -> Kinds.ALL.stream()
                        .map(kind -> kind.groupKind().kind())
                        .filter(kind -> !kind.equals(found) && Typos.isOneSlipFrom(found, kind)))
                .findFirst()
                .map(kind -> ": did you mean " + kind + "?")
                .orElse("; for a kind that is not built in, see --kinds");
        return (kinds.isEmpty() ? "" : ", only " + kinds.stream().limit(5).collect(Collectors.joining(", "))) + meant;
    }

    private Manifests.Entry withTemplate(Manifests.Entry entry) {
        KindSpec<?> kind = Kinds.find(entry.object().kind()).orElse(null);
        for (JsonNode template : templates) {
            if (kind != null && kind.drawsOn(entry.json(), template) && entry.json() instanceof ObjectNode json) {
                json.set(KindSpec.TEMPLATE, template);
                return new Manifests.Entry(
                        kind.read(json, entry.object().meta().namespace()), entry.deleted(), json, entry.source());
            }
        }
        return entry;
    }
}
