package io.podledger.kinds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.claim.ClaimFamily;
import io.podledger.kinds.reader.Typos;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.kinds.spi.Trait;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Gathers the manifests that make pods, for {@code size} and {@code fit}. One may draw on a template that comes later, or in another file. */
public final class SubmittedManifests {
    private static final Set<GroupKind> TEMPLATE_KINDS =
            Kinds.ALL.stream().flatMap(kind -> kind.templateKinds().stream()).collect(Collectors.toSet());

    /** They are kept whole. That is some thousands of workloads. */
    private static final int MOST_BYTES = 64 << 20;

    private static final int BYTES_OF_A_VALUE = 120;
    private static final int MOST_OTHER_KINDS = 1000;

    private final List<Manifests.Entry> entries = new ArrayList<>();
    private final List<JsonNode> templates = new ArrayList<>();
    private final List<Manifests.Entry> claims = new ArrayList<>();
    private final Set<String> otherKinds = new TreeSet<>();
    private long bytes;

    /** An object of a declared kind may be so broken that it has no facts to know it by. */
    public static boolean makesPods(Manifests.Entry entry) {
        return Kinds.submitterOf(entry.object()).isPresent()
                || Kinds.find(entry.object().kind()).isEmpty();
    }

    public void add(Manifests.Entry entry) {
        if (makesPods(entry)) {
            entries.add(entry);
            count(entry.json());
        } else if (Kinds.has(entry.object().kind(), Trait.CLAIM)
                || entry.object().kind().equals(ClaimFamily.DEVICE_TEMPLATE)) {
            claims.add(entry);
            count(entry.json());
        } else {
            otherKinds.add(entry.object().kind().kind());
        }
    }

    public void addOther(JsonNode object) {
        if (otherKinds.size() < MOST_OTHER_KINDS) {
            otherKinds.add(Names.coerce(object.path("kind").asText()));
        }
        if (TEMPLATE_KINDS.contains(GroupKind.ofApiVersion(
                object.path("apiVersion").asText(), object.path("kind").asText()))) {
            templates.add(object);
            count(object);
        }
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

    public List<Manifests.Entry> entries() {
        return entries.stream().map(this::withTemplate).toList();
    }

    /** Claims, and templates for them. */
    public List<Manifests.Entry> claims() {
        return claims;
    }

    /** For input in which nothing makes pods: what it has instead. */
    public String whatWasFound() {
        String meant = otherKinds.stream()
                .flatMap(found -> Kinds.ALL.stream()
                        .map(kind -> kind.groupKind().kind())
                        .filter(kind -> !kind.equals(found) && Typos.isOneSlipFrom(found, kind)))
                .findFirst()
                .map(kind -> ": did you mean " + kind + "?")
                .orElse("; for a kind that is not built in, see --kinds");
        return (otherKinds.isEmpty()
                        ? ""
                        : ", only " + otherKinds.stream().limit(5).collect(Collectors.joining(", ")))
                + meant;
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
