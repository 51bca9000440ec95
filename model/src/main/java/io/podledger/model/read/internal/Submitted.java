package io.podledger.model.read.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.GroupKind;
import io.podledger.model.internal.kind.KindSpec;
import io.podledger.model.internal.kind.Kinds;
import io.podledger.model.read.Manifests;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers the manifests that make pods, for {@code size} and {@code fit}. One may draw on a template that comes later, or in another file. */
public final class Submitted {
    private static final Set<GroupKind> TEMPLATE_KINDS =
            Kinds.ALL.stream().flatMap(kind -> kind.templateKinds().stream()).collect(Collectors.toSet());

    private final List<Manifests.Entry> entries = new ArrayList<>();
    private final List<JsonNode> templates = new ArrayList<>();

    /** An object of a declared kind may be so broken that it has no facts to know it by. */
    public static boolean makesPods(Manifests.Entry entry) {
        return Kinds.submitterOf(entry.object()).isPresent()
                || Kinds.find(entry.object().kind()).isEmpty();
    }

    public void add(Manifests.Entry entry) {
        if (makesPods(entry)) {
            entries.add(entry);
        }
    }

    public void addOther(JsonNode object) {
        if (TEMPLATE_KINDS.contains(GroupKind.ofApiVersion(
                object.path("apiVersion").asText(), object.path("kind").asText()))) {
            templates.add(object);
        }
    }

    public List<Manifests.Entry> entries() {
        return entries.stream().map(this::withTemplate).toList();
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
