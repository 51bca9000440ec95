package io.podledger.kinds.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.kinds.chart.Marks;
import io.podledger.kinds.declared.DeclaredKind;
import io.podledger.kinds.reader.Messages;
import io.podledger.kinds.spi.KindSpec;
import io.podledger.kinds.spi.Kinds;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.event.KindDeclaration;
import io.podledger.model.facts.KubeObject;
import java.io.InputStream;
import java.text.Normalizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads whatever kubectl prints or accepts: JSON or YAML; an object, a List, several documents, or watch events.
 * Objects are passed on as they are read, and kinds that are not ours are passed over.
 */
public final class Manifests {
    /**
     * An object of a kind that we know.
     *
     * @param json the whole manifest, secrets and all
     */
    public record Entry(KubeObject object, boolean deleted, JsonNode json, String source) {
        /** The file and line that a problem of this object is about. */
        public String placeOf(Problem problem) {
            return source + ": line " + LocatedObject.lineOf(json, problem.field());
        }

        /** As a question about room has it. */
        public KubeObject submitted() {
            return Marks.added(object, json);
        }

        /** Its name was made up here, and the API server will make up another. */
        public boolean hasNoNameYet() {
            return json.path("metadata").hasNonNull("generateName")
                    && !json.path("metadata").has("uid");
        }

        /** What kubectl's strict validation would refuse, as far as it bears on a size, each with its line. */
        public List<String> slips() {
            Stream<String> fields = Kinds.find(object.kind()).stream()
                    .flatMap(kind -> kind.slipsIn(json).stream())
                    .map(slip -> "line " + LocatedObject.lineOf(json, slip.field()) + ": " + slip);
            return Stream.concat(LocatedObject.repeatIn(json).stream(), fields).toList();
        }
    }

    /** Hears of an object that cannot be read. If it returns, that one is passed over. */
    public interface BadObjects {
        /** With {@code withTheRestOfAList}, the items after it are passed over too. */
        void found(Failure failure, boolean withTheRestOfAList);
    }

    /** The largest CRDs have a third of that. */
    private static final int MOST_VALUES = 200_000;

    private final String source;
    private final String defaultNamespace;
    private final Consumer<Entry> each;
    private final Map<GroupKind, KindSpec<?>> kinds = new LinkedHashMap<>();
    private Messages messages = Messages.SUMMARY;
    private Consumer<JsonNode> others = object -> {};
    private BadObjects bad = (failure, withTheRestOfAList) -> {
        throw failure;
    };

    private boolean empty = true;
    private boolean inAList;
    private int objects;

    /** Of the document being read. */
    private int line;

    /** The source is what to call the input in messages. */
    public Manifests(String source, String defaultNamespace, List<KindDeclaration> declared, Consumer<Entry> each) {
        DeclaredKind.allWith(declared).forEach(kind -> kinds.put(kind.groupKind(), kind));
        this.source = source;
        this.defaultNamespace = defaultNamespace;
        this.each = each;
    }

    public Manifests keeping(Messages kept) {
        messages = kept;
        return this;
    }

    public Manifests givingOtherKindsTo(Consumer<JsonNode> taker) {
        others = taker;
        return this;
    }

    public Manifests givingBadObjectsTo(BadObjects taker) {
        bad = taker;
        return this;
    }

    /** Throws a Failure that names the source and the place, without quoting it, if the input is not manifests. */
    public void read(InputStream input) {
        Syntax.parse(input, source, MOST_VALUES, new Documents() {
            @Override
            public void document(JsonNode document, int start) {
                empty = false;
                inAList = false;
                line = start;
                Manifests.this.document(document);
            }

            @Override
            public void beginItems() {
                inAList = true;
            }

            @Override
            public boolean takeItem(JsonNode list, JsonNode item, int start) {
                return Manifests.this.takeItem(list, item, start);
            }

            @Override
            public void broken(Failure failure) {
                bad.found(failure, inAList);
                empty = false;
                inAList = false;
            }
        });
        if (empty) {
            throw failure("is empty");
        }
    }

    /** kubectl prints a List's kind after its items, and itself takes anything that has items for a list. */
    private boolean takeItem(JsonNode list, JsonNode item, int start) {
        boolean isList = list.path("kind").asText().endsWith("List");
        boolean taken = item.has("kind") ? isList || !list.has("kind") : isList && list.has("apiVersion");
        if (taken) {
            line = start;
            item(list, item, false);
        }
        return taken;
    }

    private void item(JsonNode list, JsonNode item, boolean deleted) {
        String kind = list.path("kind").asText();
        // The API server leaves the kind out of a typed list's items.
        if (item instanceof ObjectNode bare && !bare.has("kind") && !kind.equals("List")) {
            bare.put("kind", kind.substring(0, kind.length() - "List".length()));
            bare.set("apiVersion", list.get("apiVersion"));
        }
        object(item, deleted);
    }

    private void document(JsonNode document) {
        if (document.isArray()) {
            document.forEach(item -> object(item, false));
        } else if (document.has("object") && document.has("type") && !document.has("metadata")) {
            switch (document.path("type").asText()) {
                case "ADDED", "MODIFIED" -> object(document.path("object"), false);
                case "DELETED" -> object(document.path("object"), true);
                case "BOOKMARK" -> {}
                default -> throw failure("line " + line + ": the watch broke off here");
            }
        } else {
            object(document, false);
        }
    }

    private void object(JsonNode json, boolean deleted) {
        String kind = json.path("kind").asText();
        if (kind.endsWith("List") && json.has("items")) {
            json.path("items").forEach(item -> item(json, item, deleted));
            return;
        }
        objects++;
        Optional<Entry> entry;
        try {
            entry = entryOf(json, deleted);
        } catch (Failure e) {
            bad.found(e, false);
            return;
        }
        try {
            entry.ifPresentOrElse(each, () -> others.accept(json));
        } catch (Failure e) {
            throw failure("line " + LocatedObject.lineOf(json, "") + ": " + e.getMessage());
        }
    }

    /** Empty for a kind that is not ours. */
    private Optional<Entry> entryOf(JsonNode json, boolean deleted) {
        String kind = json.path("kind").asText();
        if (kind.isEmpty() || !json.path("apiVersion").isTextual()) {
            throw failure("line " + Math.max(line, LocatedObject.lineOf(json, ""))
                    + ": this is not a Kubernetes object: it needs apiVersion and kind");
        }
        GroupKind stated = GroupKind.ofApiVersion(json.path("apiVersion").asText(), kind);
        KindSpec<?> known = kinds.get(stated);
        if (known == null) {
            refuseASlip(json, stated);
            return Optional.empty();
        }
        return Optional.of(new Entry(read(known, json), deleted, json, source));
    }

    /** To pass over one of our own kinds that is misspelt, or lacks its group, would give a false zero. */
    private void refuseASlip(JsonNode json, GroupKind stated) {
        String letters =
                Normalizer.normalize(stated.kind(), Normalizer.Form.NFKC).replaceAll("[^A-Za-z]", "");
        Optional<GroupKind> meant = Stream.concat(
                        kinds.keySet().stream(),
                        Stream.of(GroupKind.parse("List")).filter(list -> json.has("items")))
                .filter(kind -> kind.kind().equalsIgnoreCase(letters))
                .filter(kind -> stated.group().isEmpty() || stated.group().equals(kind.group()))
                .findFirst();
        if (meant.isPresent()) {
            String group = meant.get().group();
            throw failure("line " + LocatedObject.lineOf(json, "kind") + ": there is no such kind: write "
                    + meant.get().kind() + (group.isEmpty() ? "" : ", with an apiVersion in " + group));
        }
    }

    private KubeObject read(KindSpec<?> kind, JsonNode json) {
        if (json.path("metadata") instanceof ObjectNode metadata
                && !metadata.hasNonNull("name")
                && metadata.hasNonNull("generateName")) {
            // As on the API server, each such manifest makes an object of its own.
            metadata.put(
                    "name",
                    metadata.path("generateName").asText()
                            + String.format(Locale.ROOT, "%05x", (source + objects).hashCode() & 0xfffff));
        }
        try {
            return kind.read(json, defaultNamespace, messages);
        } catch (ProblemException e) {
            throw failure("line " + LocatedObject.lineOf(json, e.problem().field()) + ": "
                    + kind.groupKind().kind() + ": " + e.problem());
        }
    }

    private Failure failure(String what) {
        return Syntax.failure(source, what);
    }
}
