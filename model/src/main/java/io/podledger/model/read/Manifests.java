package io.podledger.model.read;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podledger.model.Failure;
import io.podledger.model.GroupKind;
import io.podledger.model.Problem;
import io.podledger.model.ProblemException;
import io.podledger.model.facts.KubeObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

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
            return source + ": line " + Placed.lineOf(json, problem.field());
        }
    }

    private static final int SNIFF = 4096;

    private final String source;
    private final String defaultNamespace;
    private final Consumer<Entry> each;
    private int documents;
    private int objects;

    /** Of the document being read. */
    private int line;

    private Manifests(String source, String defaultNamespace, Consumer<Entry> each) {
        this.source = source;
        this.defaultNamespace = defaultNamespace;
        this.each = each;
    }

    /**
     * Throws a Failure that names the source and the place, without quoting it, if the input is not manifests.
     *
     * @param source what to call the input in messages
     */
    public static void read(InputStream input, String source, String defaultNamespace, Consumer<Entry> each) {
        var manifests = new Manifests(source, defaultNamespace, each);
        var lines = new LineByLine(input);
        try {
            manifests.parse(new BufferedReader(new UnicodeReader(lines)));
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw manifests.failure(
                    at == null ? "is nested too deeply or too large" : "line " + at.getLineNr() + ": not valid JSON");
        } catch (MarkedYAMLException e) {
            // What follows a colon or a quote in the library's message is the user's text.
            String problem = String.valueOf(e.getProblem()).replaceAll("(?s)(:|, but| alias| tag).*", "");
            throw manifests.failure("line " + (e.getProblemMark().getLine() + 1) + ": not valid YAML: " + problem);
        } catch (YamlTrees.Refusal e) {
            throw manifests.failure(String.valueOf(e.getMessage()));
        } catch (YAMLException | CharacterCodingException e) {
            boolean encoding = !(e instanceof YAMLException)
                    || e instanceof ReaderException
                    || e.getCause() instanceof CharacterCodingException;
            throw manifests.failure("line " + lines.line()
                    + (encoding
                            ? ": not text in UTF-8, or in UTF-16 with a byte-order mark: save it as UTF-8"
                            : ": beyond the limits on nesting and aliases"));
        } catch (IOException e) {
            throw manifests.failure(Failure.rootMessage(e));
        }
        if (manifests.documents == 0) {
            throw manifests.failure("is empty");
        }
    }

    private void parse(BufferedReader reader) throws IOException {
        var sink = new Documents() {
            @Override
            public void document(JsonNode document, int start) {
                Manifests.this.document(document, start);
            }

            @Override
            public boolean takeItem(JsonNode list, JsonNode item, int start) {
                return Manifests.this.takeItem(list, item, start);
            }
        };
        if (startsAsJson(reader)) {
            JsonTrees.read(reader, sink);
        } else {
            YamlDocuments.read(reader, sink);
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

    // YAML's flow style also opens with a brace, but seldom with a quoted key after it.
    private static boolean startsAsJson(BufferedReader reader) throws IOException {
        reader.mark(SNIFF);
        var start = new StringBuilder();
        for (int i = 0, c = 0; i < SNIFF && c >= 0 && start.length() < 2; i++) {
            c = reader.read();
            if (c >= 0 && !Character.isWhitespace(c)) {
                start.append((char) c);
            }
        }
        reader.reset();
        return Set.of("{\"", "{}", "[{").contains(start.toString());
    }

    private void document(JsonNode document, int start) {
        line = start;
        documents++;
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
        if (kind.isEmpty() || !json.path("apiVersion").isTextual()) {
            throw failure("line " + Math.max(line, Placed.lineOf(json, ""))
                    + ": this is not a Kubernetes object: it needs apiVersion and kind");
        }
        Kind.of(json)
                .ifPresentOrElse(
                        known -> each.accept(new Entry(read(known, json), deleted, json, source)),
                        () -> refuseASlip(json));
    }

    /** To pass over one of our own kinds that is misspelt, or lacks its group, would give a false zero. */
    private void refuseASlip(JsonNode json) {
        GroupKind stated = GroupKind.ofApiVersion(
                json.path("apiVersion").asText(), json.path("kind").asText());
        String letters =
                Normalizer.normalize(stated.kind(), Normalizer.Form.NFKC).replaceAll("[^A-Za-z]", "");
        Optional<GroupKind> meant = Stream.concat(
                        Kind.ALL.stream().map(Kind::groupKind),
                        Stream.of(GroupKind.parse("List")).filter(list -> json.has("items")))
                .filter(kind -> kind.kind().equalsIgnoreCase(letters))
                .filter(kind -> stated.group().isEmpty() || stated.group().equals(kind.group()))
                .findFirst();
        if (meant.isPresent()) {
            String group = meant.get().group();
            throw failure("line " + Placed.lineOf(json, "kind") + ": there is no such kind: write "
                    + meant.get().kind() + (group.isEmpty() ? "" : ", with an apiVersion in " + group));
        }
    }

    private KubeObject read(Kind kind, JsonNode json) {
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
            return kind.read(json, defaultNamespace);
        } catch (ProblemException e) {
            throw failure("line " + Placed.lineOf(json, e.problem().field()) + ": "
                    + kind.groupKind().kind() + ": " + e.problem());
        }
    }

    private Failure failure(String what) {
        return Failure.badInput(source + (what.startsWith("is ") ? " " : ": ") + what);
    }
}
